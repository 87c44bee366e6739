/**
 * Reads a journal, even while it is being written, and checks every entry. {@link JournalCursor} walks the entries,
 * and {@link JournalSurvey} reports the files and any damage. The files are read through a mapping of our own, because
 * Chronicle's reader passes over damage in silence.
 */
@NullMarked
package io.millrace.internal.journal.read;

import org.jspecify.annotations.NullMarked;
