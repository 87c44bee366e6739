/**
 * Columns that are computed from the rows of a key up to each row: aggregates over a frame, lags and moving averages.
 * Each frame, lag and average keeps a state of its own.
 */
@NullMarked
package io.millrace.internal.operator.rolling;

import org.jspecify.annotations.NullMarked;
