/**
 * The aggregate functions: sums, counts, extremes, moments, quantiles, distinct counts and the user's own.
 */
@NullMarked
package io.millrace.internal.aggregate.function;

import org.jspecify.annotations.NullMarked;
