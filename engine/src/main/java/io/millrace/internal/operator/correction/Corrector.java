package io.millrace.internal.operator.correction;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyedPort;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The base class of the operators that apply corrections. It keeps the last version of each row until the watermark is more than the
 * horizon past its time, and tells a subclass what each arriving row does.
 *
 * <pre>
 * | time | a word for the subclass | row |
 * </pre>
 */
abstract class Corrector extends KeyedPort {
    static final int WORD = 8;
    static final int ROW = 16;

    /** The reason for a cancel that finds no row. */
    private static final String UNKNOWN_ID = "unknown_id";

    final SlotTable table;
    final long withinNanos;
    final int slotBytes;
    private final RowIdentity.Match match;

    /**
     * A venue may use an id again the next day, so rows that are further apart than the horizon are different rows. A slot's namespace then
     * numbers the period of that length which has its row, and an earlier version is in the same period or a neighbour.
     */
    private final boolean hasPeriods;

    private final int idColumn;
    private final @Nullable RowFilter cancels;
    private final BatchRow view;
    private final RowCodec codec;
    private final LateOutput late;
    private final LateOutput unknown;
    final Counter dropped;

    /** The arriving row, in the form of a slot. */
    private final long arrived;

    Corrector(OperatorContext context, CorrectionOperation operation) {
        super(context, new KeyExtractor(context, operation.id().columns()));
        Node node = context.node();
        RowLayout layout = node.input().layout();
        List<String> id = operation.id().columns();
        match = operation.id().match();
        idColumn =
                id.isEmpty() ? 0 : layout.schema().column(id.get(id.size() - 1)).index();
        cancels = operation.cancels() == null ? null : operation.cancels().forWorker();
        withinNanos = operation.withinNanos();
        hasPeriods = match == RowIdentity.Match.ID && withinNanos != Long.MAX_VALUE;
        slotBytes = ROW + layout.paddedBytes();
        table = context.table("rows", extractor, slotBytes, List.of());
        view = new BatchRow(layout);
        codec = new RowCodec(layout);
        arrived = context.scratch(slotBytes);
        Counter setAside = context.stage().counter(node, Counter.Measure.LATE);
        late = context.lateOutput(node.input(), Plan.Output.LATE.name(), "late", setAside);
        unknown = context.lateOutput(node.input(), Plan.Output.LATE.name(), UNKNOWN_ID, setAside);
        dropped = context.stage().counter(node, Counter.Measure.FILTERED);
        context.stage().showWatermark(node, () -> watermark);
    }

    /** The word to keep with a row, given the slot of its earlier version or none. */
    abstract long word(long earlier, Kind kind);

    /** Takes a row that nothing can replace, and so has no slot. */
    abstract void addedForGood(long row);

    /** Takes the first version of a row. */
    void added(long row) {}

    void replaced(long earlier, long row) {}

    void cancelled(long earlier) {}

    /** Takes a row that can no longer change, just before its slot is freed. */
    void settled(long slot) {}

    /** Passes on a watermark, which is no lower than the last. */
    abstract void passOn(long inputWatermark);

    @Override
    protected final void add(Batch batch, int row, long time) {
        if (Nanos.plus(time, withinNanos) < watermark) {
            late.setAside(batch, row);
            return;
        }
        Kind kind = batch.timeline().kind(row);
        boolean hasId = match != RowIdentity.Match.NEVER
                && !(match == RowIdentity.Match.ID && batch.column(idColumn).isNull(row));
        long namespace =
                hasPeriods ? Math.floorDiv(time, withinNanos) : match == RowIdentity.Match.COLUMNS_AND_TIME ? time : 0;
        long slot = hasId ? find(namespace, time) : SlotTable.NONE;
        if (kind == Kind.RETRACT || isCancel(batch, row)) {
            cancel(slot, batch, row);
            return;
        }
        Memory.putLong(arrived, time);
        Memory.putLong(arrived + WORD, word(slot, kind));
        codec.store(batch, row, arrived + ROW);
        if (!hasId) {
            addedForGood(arrived);
        } else if (slot == SlotTable.NONE) {
            keep(arrived, namespace);
            added(arrived);
        } else if (Memory.equalWords(slot, arrived, slotBytes)) {
            dropped.add(1);
        } else {
            replaced(slot, arrived);
            store(arrived, table.namespace(slot) == namespace ? slot : move(slot, namespace));
        }
    }

    private long find(long namespace, long time) {
        long slot = table.find(extractor.key(), extractor.hash(), namespace);
        for (int step = -1; hasPeriods && slot == SlotTable.NONE && step <= 1; step += 2) {
            long near = table.find(extractor.key(), extractor.hash(), Nanos.plus(namespace, step));
            if (near != SlotTable.NONE
                    && Math.max(time, time(near)) <= Nanos.plus(Math.min(time, time(near)), withinNanos)) {
                slot = near;
            }
        }
        return slot;
    }

    private long move(long slot, long namespace) {
        long origin = table.origin(slot);
        table.remove(slot);
        return table.create(extractor.key(), extractor.hash(), namespace, origin);
    }

    private boolean isCancel(Batch batch, int row) {
        try {
            return cancels != null && cancels.test(view.wrap(batch, row));
        } finally {
            view.release();
        }
    }

    private void cancel(long slot, Batch batch, int row) {
        if (slot == SlotTable.NONE) {
            unknown.setAside(batch, row);
        } else {
            cancelled(slot);
            table.remove(slot);
        }
    }

    /** Gives the current row a slot. */
    final void keep(long row, long namespace) {
        store(row, table.create(extractor.key(), extractor.hash(), namespace, order.origin()));
    }

    private void store(long row, long slot) {
        Memory.copyWords(row, slot, slotBytes);
        table.schedule(slot, Nanos.plus(Nanos.plus(time(row), withinNanos), 1));
    }

    static long time(long slot) {
        return Memory.getLong(slot);
    }

    @Override
    protected final void watermark(long given) {
        watermark = Math.max(watermark, given);
        order.nextStep();
        for (long slot; (slot = table.pollDue(watermark)) != SlotTable.NONE; ) {
            settled(slot);
            table.remove(slot);
        }
        if (given == Nanos.IDLE) {
            context.passOn(given);
        } else {
            passOn(watermark);
        }
    }
}
