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
import io.millrace.internal.time.Nanos;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * All that a stateful operator needs from its surroundings: its plan node, its tables, its outputs and its position in the order of
 * results.
 */
public final class OperatorContext {
    /** This many rows keep their state in the processor's nearest caches from one loop to the next. */
    private static final int STRIP_ROWS = 64;

    private final Stage stage;
    private final Node node;
    private final OperatorOutputs outputs;
    private final OperatorOutput out;
    private final Map<String, OperatorOutput> sides = new LinkedHashMap<>();
    private final boolean sidesNeedWatermarks;
    final OriginCounter origins;
    private final KeyIds keyIds = new KeyIds();
    private final @Nullable CacheGroup caches;
    private final @Nullable PeerChannel peers;
    private @Nullable DeferredResults pending;
    private long watermarkDelay;

    /** {@code next} gives the input that each of the node's outputs leads to. */
    public OperatorContext(
            Stage stage, Node node, @Nullable PeerChannel peers, Function<Plan.Output, OperatorInput> next) {
        this.peers = peers;
        this.stage = stage;
        this.node = node;
        outputs = new OperatorOutputs(stage);
        out = outputs.add(node.layout(), next.apply(Plan.Output.ROWS), stage.counter(node, Counter.Measure.HANDED_ON));
        if (node.operation() instanceof KeyedOperation keyed) {
            new TreeMap<>(keyed.sideOutputs())
                    .forEach((name, schema) -> sides.put(
                            name, outputs.add(new RowLayout(schema), next.apply(Plan.Output.side(name)), null)));
        }
        sidesNeedWatermarks = sides.values().stream().anyMatch(OperatorOutput::needsWatermarks);
        origins = stage.newOrigins(node);
        caches = stage.caches(node);
    }

    public Stage stage() {
        return stage;
    }

    public Node node() {
        return node;
    }

    public ResultOrder order() {
        return outputs.order();
    }

    /** The channel to this operator on the other workers. It is null unless there are others, and all get identical batches. */
    public @Nullable PeerChannel peers() {
        return peers;
    }

    public KeyIds keyIds() {
        return keyIds;
    }

    /** The most rows in a batch. */
    public int capacity() {
        return stage.rounds().capacity();
    }

    /**
     * The most rows in a <em>strip</em>: the rows that pass through one of the operator's loops before the next loop begins. A
     * strip's slots must all be in memory, so over RocksDB it is one row, and the caches {@linkplain #settle settle} after each.
     */
    public int stripRows() {
        return caches == null ? STRIP_ROWS : 1;
    }

    /** The main output, which counts the results. */
    public OperatorOutput out() {
        return out;
    }

    /** One of the operation's {@linkplain Operation.Keyed#sideOutputs side outputs}. */
    public OperatorOutput side(String name) {
        return Objects.requireNonNull(sides.get(name), name);
    }

    /** Registers the results that the operator may defer, and returns them. */
    public <T extends DeferredResults> T defer(T results) {
        pending = results;
        return results;
    }

    /** Has the watermarks that are passed on stay a span behind, for an operator whose results may leave that long after their time. */
    public void delayWatermarks(long nanos) {
        watermarkDelay = nanos;
    }

    /** Passes a watermark on to the results and all side outputs. */
    public void passOn(long watermark) {
        if (sidesNeedWatermarks && pending != null) {
            // Turning to a side output passes on the results so far.
            pending.complete();
        }
        boolean isExact = watermarkDelay == 0 || watermark == Nanos.IDLE || watermark == Nanos.END;
        outputs.watermark(isExact ? watermark : Math.max(Nanos.IDLE + 1, Nanos.minus(watermark, watermarkDelay)));
    }

    public boolean passesWatermarksOn() {
        return outputs.watermarkTakers() > 0;
    }

    /** Whether nothing can tell which watermark gave a result, since none is passed on and the results are merged with no others. */
    boolean resultStepsAreUnused() {
        return stage.workers() == 1 && stage.rounds().log() == null && !passesWatermarksOn();
    }

    /** As {@link OperatorInput#steps}. A join may hand on two watermarks for one, and other operators only one. */
    long steps() {
        return stage.workers() == 1 ? 0 : ResultOrder.OWN_STEPS + node.inputs().size() * outputs.steps();
    }

    /** Passes on what its outputs hold. */
    void flush() {
        outputs.flush();
    }

    /** Evicts from the caches over RocksDB, if they are full. The operator must hold no slot's address. */
    public void settle() {
        if (caches != null) {
            caches.settle();
        }
    }

    /** Registers a listener that is given the journal clock before each entry, as a round of its own. */
    public void onClock(LongConsumer listener) {
        stage.onClock(clockNanos -> {
            stage.rounds().nextRound();
            order().begin(0);
            try {
                listener.accept(clockNanos);
            } catch (Throwable e) {
                throw failed("", e);
            }
            flush();
        });
    }

    /** Passes on the results from before a failure, and then returns that failure, with words on where it was. */
    OperatorFailure failed(String where, Throwable cause) {
        if (pending != null) {
            pending.abandon();
        }
        flush();
        return OperatorFailure.in(node, where, cause);
    }

    /** Runs an action that moves state between a cache and the tables, as a query may have to. A failure halfway stops the engine. */
    public void rearrange(Runnable change) {
        OperatorFailure.blame(node, change);
    }

    /** Allocates working memory under the node's budget, which lasts as long as the stage, and returns its address. */
    public long scratch(long bytes) {
        return stage.scratch(node, bytes).address();
    }

    public SlotTable table(String role, KeyExtractor extractor, int valueBytes, List<Integer> blobOffsets) {
        return stage.table(node, role, new SlotShape(extractor.keyBytes(), valueBytes, blobOffsets));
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
        return set.instantiate(node.schema(), table.blobs(), this::scratch);
    }

    /** Sets rows of the first input aside, with a reason. */
    public LateOutput lateOutput(String reason) {
        return lateOutput(
                node.inputs().get(0), Plan.Output.LATE.name(), reason, stage.counter(node, Counter.Measure.LATE));
    }

    /** For one of a node's several inputs, whose late rows have one count. */
    public LateOutput lateOutput(Node input, String side, String reason, Counter late) {
        return new LateOutput(sides.get(side), stage.setAsideLog(node, input, side, reason), late, stage);
    }
}
