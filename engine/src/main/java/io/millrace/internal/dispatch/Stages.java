package io.millrace.internal.dispatch;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.checkpoint.CollectedNodes;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Restoration;
import io.millrace.internal.checkpoint.StrayJoins;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.operator.BatchRounds;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.StateSpace;
import io.millrace.internal.operator.sink.SinkOperator;
import io.millrace.internal.operator.source.SourceOperator;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.stage.CollectorStage;
import io.millrace.internal.stage.LatencyLog;
import io.millrace.internal.stage.OutputMerger;
import io.millrace.internal.stage.OutputQueue;
import io.millrace.internal.stage.PeerValues;
import io.millrace.internal.stage.RingEvent;
import io.millrace.internal.stage.WorkerStage;
import io.millrace.internal.state.rocksdb.RocksTier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of an engine's operators. If the collector has a thread of its own, queues lie between it and the workers. Otherwise
 * the only worker's stage calls the collector's directly. It is built and closed while no engine thread runs.
 */
public final class Stages implements AutoCloseable {
    private static final long MAX_QUEUE_BYTES = 16 << 20;
    private static final int LEAST_QUEUE_BATCHES = 2;

    /** What a queued row takes besides its columns. */
    private static final int TIMELINE_BYTES = 33;

    private final List<Stage> contexts = new ArrayList<>();
    private final List<WorkerStage> workers = new ArrayList<>();
    private final List<OutputQueue.Head> heads = new ArrayList<>();
    private final List<OutputQueue.Tail> tails = new ArrayList<>();
    private final List<WorkerWaiter> waiters = new ArrayList<>();
    private final StartPoint start;
    private final StateSpace space;
    private final List<Plan.Edge> crossings;
    private final CollectorStage collector;
    private final List<OperatorInput> crossingInputs;
    private final LatencyLog latency;
    private boolean closed;

    /** Takes over the space, and closes it also if this fails. */
    public Stages(Plan plan, StartPoint start, StateSpace space, DispatchSettings settings, FailureLatch failure) {
        this.start = start;
        this.space = space;
        latency = new LatencyLog(settings.stopwatch());
        JournalCatalog catalog = start.catalog();

        CollectedNodes collected = CollectedNodes.of(plan, start.state());
        crossings = plan.nodes().stream()
                .flatMap(node -> plan.edgesFrom(node, Plan.Output.ROWS).stream())
                .filter(collected::isCrossing)
                .toList();
        int capacity = Batch.capacityFor(plan.nodes().stream()
                .mapToInt(node -> node.layout().rowBytes())
                .max()
                .orElse(1));
        BatchRounds rounds = new BatchRounds(capacity);
        try {
            if (space.tier() != null && start.state() != null) {
                space.tier().restoreFrom(new StrayJoins(plan, start.state())::storedName);
            }
            collector = new CollectorStage(
                    plan,
                    JobIdentity.storedIn(plan, start.state()),
                    catalog,
                    context(Stage.ofCollector(space, rounds)),
                    latency);
            crossingInputs = crossings.stream().map(collector::input).toList();
            if (!settings.collectorThread()) {
                Stage stage = context(Stage.ofWorker(0, 1, space, rounds));
                Map<Plan.Edge, OperatorInput> inputs = byCrossing(crossingInputs::get);
                workers.add(new WorkerStage(plan, catalog, stage, /* peerValues= */ null, inputs));
            } else {
                addQueuedWorkers(plan, capacity, settings, failure);
            }
            warnOnceEach(settings.warnings());
            if (start.state() != null) {
                Restoration.apply(plan, start.state(), contexts);
            }
        } catch (Throwable e) {
            close();
            throw e;
        }
    }

    private void addQueuedWorkers(Plan plan, int capacity, DispatchSettings settings, FailureLatch failure) {
        Stream.generate(() -> new WorkerWaiter(settings.idleMode(), failure))
                .limit(settings.workers())
                .forEach(waiters::add);
        PeerValues peerValues = settings.workers() > 1 ? new PeerValues(waiters, settings.ringEntries()) : null;
        for (int i = 0; i < settings.workers(); i++) {
            Stage stage = context(Stage.ofWorker(i, settings.workers(), space, new BatchRounds(capacity)));
            OutputQueue queue = queue(settings, capacity);
            heads.add(queue.new Head(collector.ownDictionary()));
            OutputQueue.Tail tail = queue.new Tail(stage, waiters.get(i));
            tails.add(tail);
            Map<Plan.Edge, OperatorInput> inputs = byCrossing(index -> tail.crossing(
                    crossings.get(index),
                    index,
                    plan.needsWatermarks(crossings.get(index).to())));
            workers.add(new WorkerStage(plan, start.catalog(), stage, peerValues, inputs));
        }
    }

    private Map<Plan.Edge, OperatorInput> byCrossing(IntFunction<OperatorInput> inputs) {
        return IntStream.range(0, crossings.size()).boxed().collect(Collectors.toMap(crossings::get, inputs::apply));
    }

    private void warnOnceEach(Consumer<Diagnostic> warnings) {
        Set<Diagnostic> given = ConcurrentHashMap.newKeySet();
        Consumer<Diagnostic> once = warning -> {
            if (given.add(warning)) {
                warnings.accept(warning);
            }
        };
        contexts.forEach(stage -> stage.warnTo(once));
    }

    private Stage context(Stage stage) {
        contexts.add(stage);
        return stage;
    }

    /** The workers share one allowance. A row takes up to twice as much in vectors as in state, for its text. */
    private OutputQueue queue(DispatchSettings settings, int capacity) {
        long rowBytes = crossings.stream()
                .mapToLong(edge -> 2L * edge.from().layout().rowBytes() + TIMELINE_BYTES)
                .sum();
        long allowed = MAX_QUEUE_BYTES / Math.max(1, rowBytes * capacity) / settings.workers();
        long batches = Math.min(settings.queueBatches(), Math.max(LEAST_QUEUE_BATCHES, allowed));
        return new OutputQueue(Integer.highestOneBit((int) batches), crossings.size());
    }

    /**
     * Gives the stages the ids that are defined in the start point's journal file before it, and leaves a cursor there. A start
     * point that is a checkpoint needs none of them.
     */
    public void defineIdsBefore(JournalCursor cursor) {
        cursor.seek(start.sequence() + 1);
        cursor.seek(cursor.fileFirstSequence());
        Entry entry = new Entry();
        while (cursor.sequence() < start.sequence() && cursor.next()) {
            entry.wrap(cursor.payloadAddress(), cursor.payloadBytes());
            workers.forEach(worker -> worker.defineIds(entry));
            collector.defineIds(entry);
        }
    }

    /** As {@link SourceOperator#narrow}, for a source of the journal that the job reads. */
    public void narrow(int source, long least, long greatest) {
        workers.forEach(worker -> Objects.requireNonNull(worker.source(source)).narrow(least, greatest));
    }

    /** Runs an event through the only worker and the collector. */
    void runJoined(RingEvent event) {
        collector.begin(event);
        workers.get(0).run(event);
        collector.end(event);
    }

    /** Flushes the sinks and keeps the only worker warm, once it has caught up with its input. */
    void caughtUpJoined() {
        collector.flush();
        keepWarm(0);
    }

    /** Runs an event through a worker that has a queue, on that worker's thread, and says whether it gave results. */
    boolean runWorker(int index, RingEvent event) {
        waiters.get(index).at(event.sequence());
        workers.get(index).run(event);
        return tails.get(index).endEvent();
    }

    /** On a worker's thread, once it has caught up with its input. */
    void keepWarm(int worker) {
        contexts.get(1 + worker).keepWarm();
    }

    /** The collector's side of the workers' queues; to be asked for once. */
    OutputMerger merge() {
        return new OutputMerger(heads, contexts.get(0), crossings, crossingInputs);
    }

    /** How each worker waits for room in its queue, or for another. */
    List<WorkerWaiter> waiters() {
        return waiters;
    }

    public StartPoint start() {
        return start;
    }

    /** Lets no stage wait for a checkpoint that has failed. */
    public void abandonCheckpoints() {
        RocksTier tier = space.tier();
        if (tier != null) {
            tier.abandonCheckpoints();
        }
    }

    public CollectorStage collector() {
        return collector;
    }

    public List<SinkOperator<?>> sinks() {
        return collector.sinks();
    }

    // Any thread may call the methods below, except close, and may do so after the close too.

    /** The collector's, and then the workers'. */
    public List<Stage> contexts() {
        return contexts;
    }

    public List<Stage> workerContexts() {
        return contexts.subList(1, contexts.size());
    }

    /** The first worker's operator for a source of the journal, if the job reads it. */
    @Nullable
    public SourceOperator source(int index) {
        return workers.get(0).source(index);
    }

    public LatencyLog latency() {
        return latency;
    }

    /** The lock keeps RocksDB open while it is asked. */
    public synchronized long stateBytes() {
        return closed ? 0 : space.usedBytes();
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    public List<Counter> counters() {
        return contexts.stream().flatMap(stage -> stage.counters().stream()).toList();
    }

    /** The counters of one measure, over all stages. */
    public Stream<Counter> counters(Counter.Measure measure) {
        return counters().stream().filter(counter -> counter.measure() == measure);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        contexts.forEach(Stage::close);
        space.close();
    }
}
