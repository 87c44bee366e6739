/**
 * The parts of which an aggregate is built. A {@link Formula} binds to a schema, and yields {@link Fold}s, which
 * update state, and an {@link AggregateOutput}, which turns that state into a result.
 */
@NullMarked
package io.millrace.internal.aggregate.fold;

import org.jspecify.annotations.NullMarked;
