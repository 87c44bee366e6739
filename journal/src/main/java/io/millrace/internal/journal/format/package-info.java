/**
 * The bytes and names of a journal's files. One class owns each format.
 */
@NullMarked
package io.millrace.internal.journal.format;

import org.jspecify.annotations.NullMarked;
