/** Converts state that an earlier version stored in another shape. */
@NullMarked
package io.millrace.internal.upgrade;

import org.jspecify.annotations.NullMarked;
