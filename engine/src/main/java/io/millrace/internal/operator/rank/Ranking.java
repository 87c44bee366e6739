package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.ValueOrder;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;
import io.millrace.row.Kind;

/** Compares the rows of a top-N, and emits each with a column for its rank. */
final class Ranking {
    private final Measure[] measures;
    private final ValueOrder ties;
    private final RowLayout from;
    private final int[] columns;
    private final int rankColumn;
    private final OperatorOutput out;

    Ranking(OperatorContext context, Operation.Top top) {
        Node node = context.node();
        this.from = node.input().layout();

        this.measures = top.order().stream()
                .map(each -> new Measure(
                        from.schema().column(each.column()).index(),
                        from.field(each.column()),
                        from.schema().column(each.column()).type().family(),
                        each.highestFirst(),
                        each.nullsFirst()))
                .toArray(Measure[]::new);
        this.ties = new ValueOrder(from, top.ties());
        this.columns = from.schema().columns().stream()
                .mapToInt(column -> node.schema().column(column.name()).index())
                .toArray();
        this.rankColumn = node.schema().column(top.rank()).index();
        this.out = context.out();
    }

    private record Measure(
            int column, RowField field, ColumnType.Family family, boolean highestFirst, boolean nullsFirst) {
        /** Positive if the first row ranks above the other. */
        int compare(long row, long other) {
            int presence = Boolean.compare(field.isPresent(row), field.isPresent(other));
            if (presence != 0) {
                return nullsFirst ? -presence : presence;
            }
            int order = ValueOrder.compare(family, row + field.offset(), other + field.offset(), field.bytes());
            return highestFirst ? order : -order;
        }

        /** As {@link Ranking#endOfOutranked}. */
        int endOfOutranked(long other, Vector values, int[] rows, int from, int to) {
            if (values.isText()
                    || family == ColumnType.Family.FLOAT64
                    || values.hasNulls()
                    || !field.isPresent(other)) {
                return from;
            }
            long low = Memory.getLong(other + field.offset());
            long high = values.isWide() ? Memory.getLong(other + field.offset() + Long.BYTES) : low >> 63;
            long[] lows = values.words();
            int i = from;
            for (; i < to; i++) {
                long rowHigh = values.high(rows[i]);
                int order = rowHigh == high ? Long.compareUnsigned(lows[rows[i]], low) : Long.compare(rowHigh, high);
                if (highestFirst ? order >= 0 : order <= 0) {
                    break;
                }
            }
            return i;
        }
    }

    /** Whether a row ranks above another. */
    boolean beats(long row, long other) {
        for (Measure measure : measures) {
            int order = measure.compare(row, other);
            if (order != 0) {
                return order > 0;
            }
        }
        return ties.compare(row, other) < 0;
    }

    /**
     * The index after those of a range of a batch's positions that a row is seen to rank above, from the first measure's column alone.
     * It may stop early.
     */
    int endOfOutranked(long row, Batch batch, int[] rows, int from, int to) {
        return measures.length == 0
                ? from
                : measures[0].endOfOutranked(row, batch.column(measures[0].column()), rows, from, to);
    }

    void emit(long row, int rank, long time, Kind kind) {
        int position = out.reserve();
        for (int i = 0; i < columns.length; i++) {
            RowCodec.load(row, from.field(i), out.batch().column(columns[i]), position);
        }
        out.batch().column(rankColumn).set(position, rank);
        out.emit(time, kind);
    }
}
