/** Sorting the rows of a partition once all have come, and the columns that are computed from their order. */
@NullMarked
package io.millrace.internal.operator.over;

import org.jspecify.annotations.NullMarked;
