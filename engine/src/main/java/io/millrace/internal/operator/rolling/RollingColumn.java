package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSpec;

/** The definition of a rolling column, before it is bound to a schema. */
public sealed interface RollingColumn {
    record Framed(RollingFrame frame, AggregateSpec aggregate) implements RollingColumn {}

    record Lag(String column, int rows) implements RollingColumn {}

    record Ema(String column, double alpha) implements RollingColumn {}

    record Rank(boolean isDense) implements RollingColumn {}
}
