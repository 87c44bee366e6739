package io.millrace.internal.operator.join;

import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;

/**
 * The layout of a left row of a {@link ForwardJoin} with its best right row so far at each offset, which may be all nulls. Each has a
 * <em>deadline</em>: the latest time of a next right row that would be better.
 *
 * <pre>
 * | left row | for each offset: deadline (8), right row |
 * </pre>
 */
final class Candidates {
    /** The deadline of a match that is final. */
    static final long FINAL = Nanos.BEGINNING;

    private final OperatorContext context;
    private final RowLayout left;
    private final RowLayout right;
    private final RowCodec leftCodec;
    private final int leftColumns;
    private final int rightColumns;
    private final int offsets;

    Candidates(OperatorContext context, RowLayout left, RightValues values, int offsets) {
        this.context = context;
        this.offsets = offsets;
        this.left = left;
        right = values.layout;
        leftCodec = new RowCodec(left);
        leftColumns = left.schema().columns().size();
        rightColumns = values.count;
    }

    int bytes() {
        return (int) deadlineAt(0, offsets);
    }

    private long deadlineAt(long address, int offset) {
        return address + left.paddedBytes() + (long) offset * (Long.BYTES + right.paddedBytes());
    }

    private long rowAt(long address, int offset) {
        return deadlineAt(address, offset) + Long.BYTES;
    }

    /** Starts with a left row and no right rows. */
    void begin(long address, long leftRow) {
        Memory.zeroWords(address, bytes());
        left.copy(leftRow, address);
    }

    void setRow(long address, int offset, long rightRow) {
        right.copy(rightRow, rowAt(address, offset));
    }

    void setDeadline(long address, int offset, long deadline) {
        Memory.putLong(deadlineAt(address, offset), deadline);
    }

    /** The latest deadline of all. */
    long deadline(long address) {
        long latest = FINAL;
        for (int offset = 0; offset < offsets; offset++) {
            latest = Math.max(latest, Memory.getLong(deadlineAt(address, offset)));
        }
        return latest;
    }

    /** Takes the key's next right row at each offset whose deadline it meets. */
    void offer(long address, long rightRow, long time) {
        for (int offset = 0; offset < offsets; offset++) {
            if (time <= Memory.getLong(deadlineAt(address, offset))) {
                setRow(address, offset, rightRow);
            }
        }
    }

    void emit(long address, long time, long origin) {
        OperatorOutput out = context.out();
        int position = out.reserve();
        leftCodec.load(address, out.batch(), position);
        int column = leftColumns;
        for (int offset = 0; offset < offsets; offset++) {
            for (int index = 0; index < rightColumns; index++) {
                RowCodec.load(
                        rowAt(address, offset), right.field(index), out.batch().loadedColumn(column++), position);
            }
        }
        context.order().firing(time, origin);
        out.emit(time, Kind.RESULT);
    }
}
