package io.millrace.internal.operator.over;

import io.millrace.internal.aggregate.AggregateSpec;
import io.millrace.internal.operator.rank.Numbering;

/** The definition of a column that is computed from a sorted partition, before it is bound to a schema. */
public sealed interface OverColumn {
    record Numbered(Numbering numbering) implements OverColumn {}

    record PercentRank() implements OverColumn {}

    record CumulativeShare() implements OverColumn {}

    record Tile(long tiles) implements OverColumn {}

    /** A column of the row that is so many rows later, or earlier if that is negative. */
    record Shifted(String column, long rows) implements OverColumn {}

    /** A column of a frame's nth row, from 1. */
    record Nth(String column, long n, OverFrame frame) implements OverColumn {}

    record Framed(OverFrame frame, AggregateSpec aggregate) implements OverColumn {}
}
