package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyedPort;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.ValueOrder;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.row.Kind;
import java.util.List;

/**
 * Sorts by key the results that one watermark closes with the same end. That watermark follows them, so nothing is held
 * from one journal entry to the next.
 */
public final class SortOperator extends KeyedPort {

    private final RowLayout layout;
    private final int endColumn;
    private final ValueOrder byKey;
    private final NativeBuffer rows;
    private final NativeBuffer addresses;
    private final RowCodec codec;
    private final OperatorOutput out;
    private long count;
    private long heldTime;

    public SortOperator(OperatorContext context, Operation.Sort sort) {
        super(context, new KeyExtractor(context, List.of()));
        Stage stage = context.stage();
        Node node = context.node();
        this.layout = node.layout();
        this.endColumn = node.traits().window() instanceof WindowSpec.Global
                ? -1
                : node.schema().column(WindowSpec.END).index();
        this.byKey = new ValueOrder(layout, sort.key());
        this.rows = stage.scratch(node, layout.paddedBytes());
        this.addresses = stage.scratch(node, 0);
        this.codec = new RowCodec(layout);
        this.out = context.out();
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        Kind kind = batch.timeline().kind(row);
        if (count > 0 && (time != heldTime || kind != Kind.RESULT || !hasHeldEnd(batch, row))) {
            release();
        }
        if (kind != Kind.RESULT) {
            out.emit(batch, row, time, kind);
            return;
        }
        heldTime = time;

        addresses.ensure(2 * (count + 1) * Long.BYTES);
        codec.store(batch, row, rows.ensure((count + 1) * layout.paddedBytes()) + count * layout.paddedBytes());

        count++;
    }

    /** The unfinished windows of a count share their time, whatever their ends. */
    private boolean hasHeldEnd(Batch batch, int row) {
        return endColumn < 0
                || batch.column(endColumn).words()[row]
                        == layout.field(endColumn).getLong(rows.address());
    }

    @Override
    protected void watermark(long given) {
        if (count > 0) {
            release();
        }
        context.passOn(given);
    }

    private void release() {
        long from = addresses.address();
        long to = from + count * Long.BYTES;
        for (long i = 0; i < count; i++) {
            Memory.putLong(from + i * Long.BYTES, rows.address() + i * layout.paddedBytes());
        }
        for (long width = 1; width < count; width *= 2) {
            for (long left = 0; left < count; left += 2 * width) {
                merge(from, to, left, Math.min(left + width, count), Math.min(left + 2 * width, count));
            }
            long merged = to;
            to = from;
            from = merged;
        }
        for (long i = 0; i < count; i++) {
            out.emit(at(from, i), heldTime, Kind.RESULT);
        }
        count = 0;
    }

    private void merge(long from, long to, long start, long middle, long end) {
        long left = start;
        long right = middle;
        for (long i = start; i < end; i++) {
            boolean takeLeft = right == end || (left < middle && byKey.compare(at(from, left), at(from, right)) <= 0);
            Memory.putLong(to + i * Long.BYTES, at(from, takeLeft ? left++ : right++));
        }
    }

    private static long at(long array, long index) {
        return Memory.getLong(array + index * Long.BYTES);
    }
}
