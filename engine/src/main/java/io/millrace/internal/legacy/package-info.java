/** Reads the state and the job that an earlier version stored in another form. */
@NullMarked
package io.millrace.internal.legacy;

import org.jspecify.annotations.NullMarked;
