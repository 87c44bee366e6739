/**
 * Binds an operator's aggregates to its input, and compiles them into one accumulator. Start at {@link AggregateSet}.
 */
@NullMarked
package io.millrace.internal.aggregate;

import org.jspecify.annotations.NullMarked;
