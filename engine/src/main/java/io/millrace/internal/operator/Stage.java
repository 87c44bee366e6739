package io.millrace.internal.operator;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Placement;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.rocksdb.CacheGroup;
import io.millrace.internal.state.rocksdb.RocksTier;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The services that the operators of one worker, or of the collector, share: tables, memory, the clock, counters and checkpoint
 * hooks. It is built on the thread that starts the engine, used by its own, and closed once that has ended.
 */
public final class Stage implements AutoCloseable {
    private static final String COLLECTOR = "collector";
    private static final long MOST_CACHE_BYTES = 16 << 20;

    /** The most that a cache takes of the memory budget, on all workers together, is one part in this many. */
    private static final int CACHE_BUDGET_PARTS = 64;

    private final String name;
    private final int worker;
    private final int workers;
    private final MemoryBudget budget;
    private final @Nullable RocksTier tier;
    private final Map<Node, CacheGroup> caches = new LinkedHashMap<>();
    private final BatchRounds rounds;
    private final MemoryAccount buffers = MemoryBudget.unlimited().account("batches");

    private final Spills spills = new Spills();
    private final Slicer slicer = new Slicer();
    private final List<Runnable> whenShort = new ArrayList<>();
    private final List<Runnable> whenSaved = new ArrayList<>();
    private final List<Counter> counters = new ArrayList<>();
    private final List<SetAsideLog> setAsideLogs = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private final Map<String, ScalarState> scalars = new HashMap<>();
    private final List<Runnable> releases = new ArrayList<>();
    private final List<LongConsumer> clockListeners = new ArrayList<>();
    private final Map<Node, StateInspector> inspectors = new HashMap<>();
    private final Map<Node, NodeGauge> gauges = new HashMap<>();
    private Consumer<Diagnostic> warnings = warning -> {};
    private Runnable releaseOfSaving = () -> {};
    private long ownedRows;
    private long clockNanos = Nanos.BEGINNING;

    /** A table, under a name that is the same on every worker, with the name of the job's part that owns it. */
    public record Table(String name, String part, SlotTable slots) {}

    private Stage(String name, int worker, int workers, StateSpace space, BatchRounds rounds) {
        this.name = name;
        this.rounds = rounds;
        this.worker = worker;
        this.workers = workers;
        this.budget = space.budget();
        this.tier = space.tier();
    }

    public static Stage ofWorker(int worker, int workers, StateSpace space, BatchRounds rounds) {
        return new Stage(Integer.toString(worker), worker, workers, space, rounds);
    }

    /** The collector has every key, so it is worker 0 of 1. */
    public static Stage ofCollector(StateSpace space, BatchRounds rounds) {
        return new Stage(COLLECTOR, 0, 1, space, rounds);
    }

    /** The name that distinguishes this stage from the engine's others in the names of files. */
    public String name() {
        return name;
    }

    public boolean isCollector() {
        return name.equals(COLLECTOR);
    }

    public int worker() {
        return worker;
    }

    public int workers() {
        return workers;
    }

    /** Takes what passes each warning on, unless another stage has given the same. */
    public void warnTo(Consumer<Diagnostic> onceEach) {
        warnings = onceEach;
    }

    public void warnOnce(Diagnostic warning) {
        warnings.accept(warning);
    }

    /** The journal clock at the current entry. */
    public long clockNanos() {
        return clockNanos;
    }

    /** The clock as a row's time or a watermark, which must not be read as the end of the input. */
    public long clockTime() {
        return Math.min(clockNanos, Nanos.END - 1);
    }

    /** Registers a listener that is given the journal clock before each entry. Every worker calls its listeners in the same order. */
    public void onClock(LongConsumer listener) {
        clockListeners.add(listener);
    }

    /** Called before each entry. */
    public void advanceClock(long entryClockNanos) {
        clockNanos = entryClockNanos;
        spills.beforeEntry();
        if (!whenShort.isEmpty() && isShortOfMemory()) {
            whenShort.forEach(Runnable::run);
        }
        for (int i = 0; i < clockListeners.size(); i++) {
            clockListeners.get(i).accept(entryClockNanos);
        }
    }

    public List<Table> tables() {
        return tables;
    }

    /** Registers the part of a node's state that is in no table, for checkpoints to save. */
    public void remember(Node node, ScalarState state) {
        scalars.put(node.toString(), state);
    }

    public Map<String, ScalarState> scalars() {
        return scalars;
    }

    /** Registers what answers queries of a node's state. */
    public void answer(Node node, StateInspector inspector) {
        inspectors.put(node, inspector);
    }

    /** Null if the node has no state in this stage. */
    public @Nullable StateInspector inspector(Node node) {
        return inspectors.get(node);
    }

    public BatchRounds rounds() {
        return rounds;
    }

    /** A node's origins go on after a restart as they would have without, so state that an upgrade rebuilds has the same ones. */
    public OriginCounter newOrigins(Node node) {
        OriginCounter origins = new OriginCounter();
        scalars.put(originsOf(node.toString()), ScalarState.of(() -> origins.last, saved -> origins.last = saved));
        return origins;
    }

    /** The name among the {@link #scalars} of a part's last origin. */
    public static String originsOf(String part) {
        return "origins of " + part;
    }

    /** The most bytes that one buffer, or one part of a cache, may take in front of an operator's tables. */
    public long cacheBytes() {
        return Math.min(MOST_CACHE_BYTES, shareOfBudget(CACHE_BUDGET_PARTS));
    }

    /** This worker's share of one part in this many of the memory budget. */
    public long shareOfBudget(int parts) {
        return budget.limitBytes() / parts / workers;
    }

    /** Whether this is worker 0, which alone counts and sends what every worker computes alike. */
    public boolean isFirst() {
        return worker == 0;
    }

    public boolean owns(long keyHash) {
        return workers == 1 || KeyHash.owner(keyHash, workers) == worker;
    }

    public void countOwned(int rows) {
        ownedRows += rows;
    }

    /** The rows that its keyed operators have taken in this run. Any thread may read it, as {@link NodeGauge} says. */
    public long ownedRows() {
        return ownedRows;
    }

    /** Registers a node's watermark for metrics. The supplier must read only plain fields on the heap. */
    public void showWatermark(Node node, LongSupplier watermark) {
        gaugeOf(node).watermark = watermark;
    }

    /** Empty if the node has neither memory nor a watermark in this stage. Any thread may ask. */
    public Optional<NodeGauge> gauge(Node node) {
        return Optional.ofNullable(gauges.get(node));
    }

    private NodeGauge gaugeOf(Node node) {
        return gauges.computeIfAbsent(node, absent -> new NodeGauge(budget.account(node.name())));
    }

    /** A table that checkpoints keep. A node with several tells them apart by their roles. */
    public SlotTable table(Node node, String role, SlotShape shape) {
        String tableName = role + " of " + node.name();
        MemoryAccount account = account(node);
        SlotTable table = tier == null
                ? new OffHeapTable(shape, account)
                : tier.table(tableName, shape, worker, workers, account, Objects.requireNonNull(caches(node)));
        releases.add(table::close);
        gaugeOf(node).slots.add(table::size);
        tables.add(new Table(tableName, node.toString(), table));
        return table;
    }

    /** The caches of a node's tables over RocksDB, or null if state is in memory alone. */
    public @Nullable CacheGroup caches(Node node) {
        return tier == null ? null : caches.computeIfAbsent(node, absent -> new CacheGroup());
    }

    /**
     * Registers state that a node caches outside its tables: a count of its rows, for metrics, and an action that moves it into the
     * tables before a checkpoint.
     */
    public void holdOutsideTables(Node node, LongSupplier rows, Runnable spill) {
        gaugeOf(node).slots.add(rows);
        spills.add(() -> OperatorFailure.blame(node, spill));
    }

    public Spills spills() {
        return spills;
    }

    public Slicer slicer() {
        return slicer;
    }

    /** Registers the action that frees what the checkpoint in progress holds, should the stage be closed before that has ended. */
    public void onCloseWhileSaving(Runnable release) {
        releaseOfSaving = release;
    }

    /** A new account under the budget, for memory that belongs to no node. */
    public MemoryAccount account(String owner) {
        return budget.account(owner);
    }

    /** Whether over seven eighths of the memory budget are in use. */
    public boolean isNearlyOutOfMemory() {
        return budget.usedBytes() > budget.limitBytes() - budget.limitBytes() / 8;
    }

    /** Registers an action that frees a node's caches. It runs before each entry while {@linkplain #isShortOfMemory memory is short}. */
    public void whenShortOfMemory(Node node, Runnable giveBack) {
        whenShort.add(() -> OperatorFailure.blame(node, giveBack));
    }

    /** Keeps the caches within the budget after a query, which no operator's input has seen. */
    public void settle() {
        caches.values().forEach(CacheGroup::settle);
    }

    /**
     * Uses a pause between entries to read a little of each small table. A key's row may come only every few milliseconds, and whatever
     * shares the core's caches would by then have pushed its state out.
     */
    public void keepWarm() {
        for (int i = 0; i < tables.size(); i++) {
            tables.get(i).slots().keepWarm();
        }
    }

    /** Null if state is in memory alone. */
    public @Nullable RocksTier tier() {
        return tier;
    }

    /** Called before a checkpoint. It moves all state into the tables, and gives the tier, if there is one, what has changed. */
    public void prepareToSave() {
        spills.spillAll();
        caches.values().forEach(CacheGroup::save);
    }

    /** Registers an action to run each time that a checkpoint has frozen the tables. */
    public void whenSaved(Runnable action) {
        whenSaved.add(action);
    }

    /** Called after a checkpoint has frozen the tables. */
    public void afterSaving() {
        whenSaved.forEach(Runnable::run);
    }

    /** Memory for what an operator needs only within one call, and so is no part of its state. */
    public NativeBuffer scratch(Node node, long bytes) {
        return allocate(account(node), bytes);
    }

    /** Whether over half of the memory budget is in use. A cache then gives its memory back, since state may need it. */
    public boolean isShortOfMemory() {
        return budget.usedBytes() > budget.limitBytes() / 2;
    }

    /** The account for memory that a node allocates itself, and frees {@linkplain #onClose on close}. */
    public MemoryAccount account(Node node) {
        return gaugeOf(node).account;
    }

    public void onClose(Runnable release) {
        releases.add(release);
    }

    /**
     * Allocates a working buffer, such as one with a value for each row of a batch. Its size depends on the job and not on the data,
     * so it is outside the budget.
     */
    public long buffer(long bytes) {
        return allocate(buffers, bytes).address();
    }

    private NativeBuffer allocate(MemoryAccount account, long bytes) {
        NativeBuffer buffer = new NativeBuffer(account, Math.max(bytes, Long.BYTES));
        releases.add(buffer::close);
        return buffer;
    }

    public Counter counter(Node node, Counter.Measure measure) {
        // A source may have the name of an operator, and this is the one measure that both count.
        boolean shared = measure == Counter.Measure.HANDED_ON;
        Counter counter = new Counter(measure, node, shared ? node.toString() : node.name());
        if (countsFor(node)) {
            counters.add(counter);
        }
        return counter;
    }

    /** For the rows of an input that a node sends to one of its side outputs for a reason. */
    public SetAsideLog setAsideLog(Node node, Node input, String side, String reason) {
        Counter rows = new Counter(Counter.Measure.SET_ASIDE, node, node + " to " + side + " as " + reason);
        SetAsideLog log = new SetAsideLog(input, reason, rows);
        if (countsFor(node)) {
            counters.add(rows);
            setAsideLogs.add(log);
        }
        return log;
    }

    /** Where every worker sees every row, only the first counts. */
    private boolean countsFor(Node node) {
        return isFirst() || node.placement() != Placement.REPLICATED;
    }

    public List<SetAsideLog> setAsideLogs() {
        return setAsideLogs;
    }

    /** The counters whose sum over all stages counts each row once. */
    public List<Counter> counters() {
        return counters;
    }

    @Override
    public void close() {
        releaseOfSaving.run();
        releases.forEach(Runnable::run);
        releases.clear();
    }
}
