/**
 * Appends entries to a journal, forces them to the device, and deletes old files. Start at {@link JournalWriter}.
 */
@NullMarked
package io.millrace.internal.journal.write;

import org.jspecify.annotations.NullMarked;
