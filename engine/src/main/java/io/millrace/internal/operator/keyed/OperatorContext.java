package io.millrace.internal.operator.keyed;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.OperatorOutputs;
import io.millrace.internal.operator.OriginCounter;
import io.millrace.internal.operator.PeerChannel;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.rocksdb.CacheGroup;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.row.Schema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A stateful operator's place in a stage: its node, its place in the order, and what follows each of its outputs. */
public final class OperatorContext {
    /** So many rows keep their state in the processor's nearest caches from one loop to the next. */
    private static final int STRIP_ROWS = 64;

    private final Stage stage;
    private final Node node;
    private final OperatorOutputs outlets;
    private final OperatorOutput out;
    private final Map<String, OperatorOutput> sides = new LinkedHashMap<>();
    private final Map<String, OperatorInput> sideInputs = new HashMap<>();
    private final boolean sidesNeedWatermarks;
    private final OriginCounter origins;
    private final KeyIds keyIds = new KeyIds();
    private final @Nullable CacheGroup caches;
    private final @Nullable PeerChannel peers;
    private @Nullable DeferredResults pending;

    public OperatorContext(
            Stage stage,
            Node node,
            Map<String, Schema> sideOutputs,
            @Nullable PeerChannel peers,
            Function<Plan.Output, OperatorInput> outputs) {
        this.peers = peers;
        this.stage = stage;
        this.node = node;
        outlets = new OperatorOutputs(stage);
        out = outlets.add(
                node.layout(), outputs.apply(Plan.Output.ROWS), stage.counter(node, Counter.Measure.HANDED_ON));
        new TreeMap<>(sideOutputs).forEach((name, schema) -> {
            OperatorInput next = outputs.apply(Plan.Output.side(name));
            sides.put(name, outlets.add(new RowLayout(schema), next, null));
            sideInputs.put(name, next);
        });
        sidesNeedWatermarks = sides.values().stream().anyMatch(OperatorOutput::needsWatermarks);
        origins = stage.newOrigins();
        caches = stage.caches(node);
    }

    public Stage stage() {
        return stage;
    }

    public Node node() {
        return node;
    }

    public ResultOrder order() {
        return outlets.order();
    }

    /** Null unless there are other workers, whose operators get the very same batches. */
    public @Nullable PeerChannel peers() {
        return peers;
    }

    OriginCounter origins() {
        return origins;
    }

    public KeyIds keyIds() {
        return keyIds;
    }

    /** The most rows in a batch. */
    public int capacity() {
        return stage.traffic().capacity();
    }

    /**
     * How many rows go through each of the operator's loops at a time. The slots of a strip must all be in memory, so over RocksDB
     * it is one row, and the caches {@linkplain #settle settle} after each.
     */
    public int stripRows() {
        return caches == null ? STRIP_ROWS : 1;
    }

    /** Takes the results, and counts them. */
    public OperatorOutput out() {
        return out;
    }

    /** Takes the rows of one of the operation's {@linkplain Operation.Keyed#sideOutputs side outputs}. */
    public OperatorOutput side(String name) {
        return Objects.requireNonNull(sides.get(name), name);
    }

    /** For an operator that completes its results after it has emitted them. It takes the buffer of its waiting rows. */
    public PendingResults pendingResults(OrderBuffer waiting, PendingResults.Completer completer) {
        return defer(new PendingResults(this, waiting, completer));
    }

    /** Names the results that the operator may have deferred, and returns them. */
    public <T extends DeferredResults> T defer(T results) {
        pending = results;
        return results;
    }

    /** Hands a watermark on to the results and all side outputs. */
    public void passOn(long watermark) {
        if (sidesNeedWatermarks && pending != null) {
            // Turning to a side output hands on the results so far.
            pending.complete();
        }
        outlets.watermark(watermark);
    }

    public boolean passesWatermarksOn() {
        return outlets.watermarkTakers() > 0;
    }

    /** Whether nothing can tell which watermark gave a result, since none is handed on and the results are merged with no others. */
    boolean resultStepsAreUnused() {
        return stage.workers() == 1 && stage.traffic().log() == null && !passesWatermarksOn();
    }

    /** As {@link OperatorInput#steps}. A join may hand on two watermarks for one, and other operators only one. */
    long steps() {
        return stage.workers() == 1 ? 0 : ResultOrder.OWN_STEPS + node.inputs().size() * outlets.steps();
    }

    /** Hands on what its outputs hold. */
    void flush() {
        outlets.flush();
    }

    /** Keeps the caches over RocksDB within the budget. The operator must hold no slot. */
    public void settle() {
        if (caches != null) {
            caches.settle();
        }
    }

    /** Has the operator told the journal clock before each entry, as an event of its own. */
    public void onClock(LongConsumer listener) {
        stage.onClock(clockNanos -> {
            stage.traffic().nextRound();
            order().begin(0);
            try {
                listener.accept(clockNanos);
            } catch (Throwable e) {
                throw failed("", e);
            }
            flush();
        });
    }

    /** Hands on the results from before a failure, and then returns that failure, with words on where it was. */
    OperatorFailure failed(String where, Throwable cause) {
        if (pending != null) {
            pending.abandon();
        }
        flush();
        return OperatorFailure.in(node, where, cause);
    }

    /** Runs a change to the form of the state that a query may have set off. If it stops halfway, the engine must not go on. */
    public void rearrange(Runnable change) {
        try {
            change.run();
        } catch (RuntimeException e) {
            throw OperatorFailure.in(node, e);
        }
    }

    public SlotTable table(String role, KeyExtractor keyer, int valueBytes, List<Integer> blobOffsets) {
        return stage.table(node, role, new SlotShape(keyer.keyBytes(), valueBytes, blobOffsets));
    }

    /** Remembers one slot of a table for each key that has an id. */
    public SlotHints hints(SlotTable table) {
        return keyIds.add(new SlotHints(table));
    }

    /** Remembers where each key's state in one open window lies. */
    public OpenSlots openSlots(SlotTable table) {
        return keyIds.add(new OpenSlots(table));
    }

    /** An accumulator whose state lies in a table, and which writes the node's results. */
    public Accumulator accumulator(AggregateSet set, SlotTable table) {
        return set.instantiate(
                node.schema(),
                table.blobs(),
                bytes -> stage.scratch(node, bytes).address());
    }

    /** Sets rows of the first input aside, with a reason. */
    public LateOutput lateOutput(String reason) {
        return lateOutput(Plan.Output.LATE.name(), reason, stage.counter(node, Counter.Measure.LATE));
    }

    /** For one of a node's several inputs, whose late rows have one count. */
    public LateOutput lateOutput(String side, String reason, Counter late) {
        OperatorInput next = sideInputs.getOrDefault(side, OperatorInput.NONE);
        return new LateOutput(next.equals(OperatorInput.NONE) ? null : side(side), next, reason, late, stage);
    }
}
