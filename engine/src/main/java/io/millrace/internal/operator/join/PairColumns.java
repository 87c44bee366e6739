package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import java.util.stream.IntStream;

/**
 * Notes the two rows of each pair of a {@link PairJoin}, and later sets their columns in a batch, one column at a time. A row is given by its
 * address in state, or as {@link #ARRIVING} or {@link #NONE}.
 */
final class PairColumns {

    /** Stands for the row that is being taken from a batch. Its columns are copied from there, so that texts keep their ids. */
    static final long ARRIVING = -1;

    /** Stands for nulls. */
    static final long NONE = 0;

    private final Half left;
    private final Half right;

    /** For each column of the key: its index on the left, and on the right. */
    private final int[] leftKey;

    private final int[] rightKey;

    /** By pair: the position of its arriving row. */
    private final int[] positions;

    private Batch arriving;
    private int position;

    /** Without {@code setsRight}, it sets only the left's columns. */
    PairColumns(OperatorContext context, JoinOperation join, boolean setsRight) {
        int leftColumns = join.left().schema().columns().size();
        left = new Half(context, join.left(), IntStream.range(0, leftColumns).toArray(), 0);
        right = new Half(context, join.right(), setsRight ? join.rightColumns() : new int[0], leftColumns);
        leftKey = join.keyFormat(join.left()).columnsIn(join.left().schema());
        rightKey = join.keyFormat(join.right()).columnsIn(join.right().schema());
        positions = new int[context.capacity()];
        arriving = Batch.view(join.schema());
    }

    /** Says which row is {@link #ARRIVING}. The pairs of one batch must be set before that batch is given back. */
    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    void turnTo(Batch batch, int row) {
        if (arriving != batch) {
            arriving = batch;
        }
        position = row;
    }

    /** Notes the pair for a position. It copies a row in state, which may then change. */
    void note(int at, long leftRow, long rightRow) {
        positions[at] = position;
        left.note(at, leftRow == NONE ? keyAsLeftRow(at, rightRow) : leftRow);
        right.note(at, rightRow);
    }

    /** A right row with no partner has its key in the left's columns, which are at least as wide. */
    private long keyAsLeftRow(int at, long rightRow) {
        long row = left.copyAt(at);
        left.layout.clear(row);
        for (int i = 0; i < leftKey.length; i++) {
            RowField into = left.layout.field(leftKey[i]);
            RowField from = right.layout.field(rightKey[i]);
            if (rightRow == ARRIVING) {
                RowCodec.store(arriving.column(rightKey[i]), position, into, row);
            } else if (from.isPresent(rightRow)) {
                Memory.copyWords(rightRow + from.offset(), row + into.offset(), from.bytes());
                into.markPresent(row);
            }
        }
        return row;
    }

    /** Sets a range of positions to the pairs that were noted for them. */
    void set(Batch into, int from, int to) {
        left.set(into, from, to);
        right.set(into, from, to);
    }

    /** The rows of one side. */
    private final class Half {
        final RowLayout layout;

        private final int[] columns;
        private final int firstColumn;
        private final long copies;
        private final long nullRow;

        /** By pair: the address of a copy or of the row of nulls, or {@link #ARRIVING}. */
        private final long[] rows;

        /** Some of the input's columns go to those of a pair from {@code firstColumn} on. */
        Half(OperatorContext context, KeyedInput input, int[] columns, int firstColumn) {
            this.columns = columns;
            this.firstColumn = firstColumn;
            layout = input.node().layout();
            copies = context.stage().buffer((context.capacity() + 1L) * layout.paddedBytes());
            nullRow = copyAt(context.capacity());
            rows = new long[context.capacity()];
        }

        long copyAt(int at) {
            return copies + (long) at * layout.paddedBytes();
        }

        void note(int at, long row) {
            if (row == ARRIVING) {
                rows[at] = row;
            } else if (row == NONE || columns.length == 0) {
                rows[at] = nullRow;
            } else {
                rows[at] = copyAt(at);
                Memory.copyWords(row, rows[at], layout.paddedBytes());
            }
        }

        void set(Batch batch, int from, int to) {
            int arrivals = 0;
            int nulls = 0;
            for (int at = from; at < to; at++) {
                arrivals += rows[at] == ARRIVING ? 1 : 0;
                nulls += rows[at] == nullRow ? 1 : 0;
            }
            for (int i = 0; i < columns.length; i++) {
                Vector into = batch.loadedColumn(firstColumn + i);
                if (arrivals == 0 && nulls < to - from) {
                    RowCodec.loadColumn(rows, layout.field(columns[i]), into, from, to);
                } else if (arrivals == to - from) {
                    gather(arriving.column(columns[i]), into, from, to);
                } else {
                    setEach(columns[i], into, from, to);
                }
            }
        }

        private void gather(Vector column, Vector into, int from, int to) {
            if (column.isText() || column.isWide() || column.hasNulls()) {
                for (int at = from; at < to; at++) {
                    into.copy(at, column, positions[at]);
                }
                return;
            }
            long[] given = column.words();
            long[] words = into.words();
            for (int at = from; at < to; at++) {
                words[at] = given[positions[at]];
            }
        }

        private void setEach(int column, Vector into, int from, int to) {
            RowField field = layout.field(column);
            for (int at = from; at < to; at++) {
                if (rows[at] == ARRIVING) {
                    into.copy(at, arriving.column(column), positions[at]);
                } else {
                    RowCodec.load(rows[at], field, into, at);
                }
            }
        }
    }
}
