/** Decides what a changed job keeps of a stored one, what it rebuilds from the journal, and what it must withhold. */
@NullMarked
package io.millrace.internal.upgrade;

import org.jspecify.annotations.NullMarked;
