package io.millrace;

import com.sun.management.OperatingSystemMXBean;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.error.MillraceException;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.clock.TickSettings;
import io.millrace.internal.dispatch.DispatchSettings;
import io.millrace.internal.dispatch.IdleMode;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.UpgradeRequest;
import io.millrace.internal.recovery.DurabilitySettings;
import io.millrace.internal.recovery.PruneLimits;
import io.millrace.internal.recovery.WarmUp;
import io.millrace.internal.runtime.EngineRun;
import io.millrace.internal.runtime.NativeLibraries;
import io.millrace.internal.runtime.RunSettings;
import io.millrace.internal.runtime.StandbyRun;
import io.millrace.internal.runtime.StateSettings;
import io.millrace.internal.stage.LatencyClock;
import io.millrace.internal.state.rocksdb.RocksTier;
import io.millrace.internal.time.Nanos;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.agrona.concurrent.OffsetEpochNanoClock;
import org.jspecify.annotations.Nullable;

/**
 * How a pipeline is to be run. No setting here changes the results that a journal gives.
 *
 * <pre>{@code
 * Engine engine = Engine.builder(pipeline)
 *         .directory(Path.of("run"))
 *         .workers(4)
 *         .memoryBytes(2L << 30)
 *         .start();
 * }</pre>
 *
 * <p>One thread at a time uses a builder. Each setter returns the builder, and throws {@link IllegalArgumentException} for a value that is
 * out of range. {@link #start} and {@link #replay} check the settings against each other, and may be called more than once.
 */
public final class EngineBuilder {
    private static final int MAX_WORKERS = 256;
    private static final int MAX_CPU = 1023;
    private static final int MAX_RING_ENTRIES = 1 << 20;

    private final Pipeline pipeline;
    private @Nullable Path directory;
    private int workers = 1;
    private boolean collectorThread;
    private @Nullable List<Integer> cpus;
    private WaitStrategy waitStrategy = WaitStrategy.SLEEP;
    private long memoryBytes;
    private StateBackend state = StateBackend.MEMORY;
    private long cacheSlots = Long.MAX_VALUE;
    private int batchRows = Batch.MAX_ROWS;
    private int ringEntries = 256;
    private int queueBatches = 64;
    private @Nullable LongSupplier clock;
    private TickSettings ticking =
            new TickSettings(TickSettings.AS_NEEDED, Duration.ofSeconds(10).toNanos());
    private JournalSettings journal = JournalSettings.defaults();
    private Disk disk = Disk.REAL;
    private boolean sync;
    private long checkpointEveryNanos = Duration.ofSeconds(10).toNanos();
    private PruneLimits retention = PruneLimits.ALL;
    private @Nullable Path savepoint;
    private @Nullable WarmUp warmUp;
    private UnaryOperator<Plan> upgrade = plan -> plan;
    private @Nullable Backup backup;
    private Consumer<Diagnostic> warnings = warning -> System.getLogger("io.millrace")
            .log(System.Logger.Level.WARNING, warning.message().toString());

    private Consumer<Supplier<Metrics>> watcher = metrics -> {};

    EngineBuilder(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    /**
     * Journals input and checkpoints state in this directory, and resumes from what it holds. Without one, nothing is stored.
     *
     * @param directory is created if it is missing, and locked until the engine is closed
     */
    public EngineBuilder directory(Path directory) {
        this.directory = directory;
        return this;
    }

    /**
     * Whether every batch is forced to the disk before its writer returns and its results follow, so that it survives
     * the loss of power. Unless told, a batch survives a killed process, and is forced by the next checkpoint.
     */
    public EngineBuilder sync(boolean sync) {
        this.sync = sync;
        return this;
    }

    /** The time between checkpoints; 10 s unless told. With zero they are taken only on demand, at start and at stop. */
    public EngineBuilder checkpointEvery(Duration interval) {
        this.checkpointEveryNanos = Nanos.notNegative("time between checkpoints", interval);
        return this;
    }

    /**
     * Removes journal files that are older than this, unless a kept checkpoint needs them. Unless told, all are kept.
     *
     * @param age counted back from the newest checkpoint, on the journal clock
     */
    public EngineBuilder retain(Duration age) {
        this.retention = new PruneLimits(Nanos.notNegative("retention", age), retention.bytes());
        return this;
    }

    /** Removes the oldest journal files beyond this size, unless a kept checkpoint needs them. */
    public EngineBuilder retainBytes(long bytes) {
        this.retention = new PruneLimits(retention.ageNanos(), within("retainBytes", bytes, 0, Long.MAX_VALUE));
        return this;
    }

    /**
     * Begins a new directory from a savepoint of the same job: its state, watermarks and lane positions go on, while
     * sinks and counts start empty. Once the directory has a journal, this is ignored.
     *
     * @param savepoint the savepoint's directory, which is copied into the new one
     */
    public EngineBuilder savepoint(Path savepoint) {
        this.savepoint = savepoint;
        return this;
    }

    /**
     * Begins with the state that the journals of earlier runs give, such as those of the last days. {@link #start} first runs them as one input,
     * and calls no sink. Their lanes and counts do not go on. A {@link #directory} keeps the state, and once it has a journal this is ignored.
     *
     * <p>What is muted is all that those rows give until event time stands where the last run left it; or, if its input had ended, at the newest
     * row. Windows that are open then stay open, and the sinks get them whole.
     *
     * @param runDirectories oldest first, as for a {@linkplain #replay(List, ReplayRange) replay}
     */
    public EngineBuilder warmUp(List<Path> runDirectories) {
        return warmUp(runDirectories, Instant.MIN);
    }

    /** Likewise, and event time then moves on to {@code until}. So windows that end by then are muted too, and older rows are late. */
    public EngineBuilder warmUp(List<Path> runDirectories, Instant until) {
        this.warmUp = new WarmUp(List.copyOf(runDirectories), Nanos.of(until));
        return this;
    }

    /**
     * Lets this pipeline take over a {@link #directory} that holds another job. An operator keeps its state, and a sink goes on, if it and
     * all before it are unchanged. The rest is rebuilt from the journal, and its sinks get their results from the journal's beginning, so
     * each needs a new name or {@linkplain Pipeline#destination destination}. A kill leaves the old job or the new.
     *
     * @param changedSteps the steps whose code has changed, which the engine cannot see unless they have a
     *     {@linkplain Flow#fingerprint fingerprint}. Name them as {@link Pipeline#explain} does, or as in {@code sink 'bars'}. Naming the
     *     operator or sink after a filter or map does as well. Once the job is stored with these names, they have no effect.
     */
    public EngineBuilder upgrade(String... changedSteps) {
        List<String> names = List.of(changedSteps);
        this.upgrade = plan -> plan.upgrading(UpgradeRequest.of(plan, names, null));
        return this;
    }

    /** Like {@link #upgrade}. If the stored job is the earlier pipeline, its steps and fingerprints count in place of the stored ones. */
    public EngineBuilder upgradeFrom(Pipeline earlier, String... changedSteps) {
        List<String> names = List.of(changedSteps);
        this.upgrade = plan -> plan.upgrading(UpgradeRequest.of(plan, names, earlier.plan()));
        return this;
    }

    /** Says what an {@link #upgrade} would keep, rebuild and drop. It only reads the directory, in which the old job may be running. */
    public UpgradePlan explainUpgrade() {
        return UpgradePlan.of(upgrade.apply(pipeline.plan()).copy(), directory, state);
    }

    /** Copies each checkpoint, and the journal as it grows, to a backup. If the store fails the engine goes on, and {@link Metrics#backup} ages. */
    public EngineBuilder backup(Backup backup) {
        this.backup = backup;
        return this;
    }

    /**
     * The number of worker threads; 1 unless told. With 0, operators and sinks run on the thread that publishes. With
     * more than 1, a collector thread merges their results.
     *
     * @param workers from 0 to 256
     */
    public EngineBuilder workers(int workers) {
        this.workers = (int) within("workers", workers, 0, MAX_WORKERS);
        return this;
    }

    /**
     * Gives the collector, and with it the sinks, a thread of its own even with one worker. That raises throughput where the
     * sinks are slow, and costs each result a hand-over between threads.
     */
    public EngineBuilder collectorThread() {
        this.collectorThread = true;
        return this;
    }

    /**
     * Pins the workers, and then the collector, to these CPUs in turn; a thread for which there is none is not pinned.
     * Unless told, threads are pinned to CPUs that no other engine has, in any process, if that leaves a CPU spare.
     *
     * @param cpus the system's numbers, from 0; give none to pin no thread
     */
    public EngineBuilder cpus(int... cpus) {
        this.cpus = Arrays.stream(cpus)
                .mapToObj(cpu -> (int) within("a CPU's number", cpu, 0, MAX_CPU))
                .toList();
        return this;
    }

    /** What idle threads do; {@link WaitStrategy#SLEEP} unless told. */
    public EngineBuilder waitStrategy(WaitStrategy waitStrategy) {
        this.waitStrategy = waitStrategy;
        return this;
    }

    /**
     * The most native memory that state may take, over all workers; half of the machine's unless told.
     *
     * <p>State that needs more stops the engine with a {@link io.millrace.error.MemoryBudgetException}.
     */
    public EngineBuilder memoryBytes(long bytes) {
        this.memoryBytes = within("memoryBytes", bytes, 1, Long.MAX_VALUE);
        return this;
    }

    /**
     * Where state is kept; {@link StateBackend#MEMORY} unless told. With RocksDB, {@link #memoryBytes} covers its memtables
     * and caches too, and its files lie in the {@link #directory} or else in a temporary one. A directory or savepoint goes
     * on only with the backend that it began with. A replay may use either, except that one which starts from stored state
     * keeps it where it was.
     */
    public EngineBuilder state(StateBackend state) {
        this.state = state;
        return this;
    }

    /** The most rows that a writer gathers before it sends them; 1,024 unless told, and fewer if rows are wide. */
    public EngineBuilder batchRows(int rows) {
        this.batchRows = (int) within("batchRows", rows, 1, Integer.MAX_VALUE);
        return this;
    }

    /**
     * How many batches may wait for the workers before writers are held back: a power of two, 256 unless told.
     *
     * @param entries at most 1,048,576
     */
    public EngineBuilder ringEntries(int entries) {
        within("ringEntries", entries, 1, MAX_RING_ENTRIES);
        if (Integer.bitCount(entries) != 1) {
            throw new IllegalArgumentException("ringEntries must be a power of two, and is " + entries + ".");
        }
        this.ringEntries = entries;
        return this;
    }

    /**
     * The source of the journal clock, in nanoseconds since the epoch. Where it steps back, the journal clock waits. Any
     * thread may read it.
     */
    public EngineBuilder clock(LongSupplier epochNanos) {
        this.clock = epochNanos;
        return this;
    }

    /**
     * The time between ticks, which journal the clock for a job that waits on it, and the quiet time of idle lanes. Unless
     * told it is 100 ms, or a quarter of the shortest {@linkplain EventTime#idle idle time} if that is less, down to 1 ms.
     * With zero there are none but those of {@link Engine#tick}. With no workers, a tick runs operators and sinks on the
     * thread that ticks.
     */
    public EngineBuilder tickEvery(Duration interval) {
        this.ticking = new TickSettings(Nanos.notNegative("time between ticks", interval), ticking.stallNanos());
        return this;
    }

    /**
     * How long a live lane without an {@linkplain EventTime#idle idle time} may be quiet, or a source have no lane, before a
     * tick warns that windows are waiting for it; 10 s unless told. With zero it never does.
     */
    public EngineBuilder stallWarningAfter(Duration quiet) {
        this.ticking = new TickSettings(ticking.everyNanos(), Nanos.notNegative("time before a stall warning", quiet));
        return this;
    }

    /** The size at which the journal begins a new file; 256 MiB unless told. */
    public EngineBuilder journalFileBytes(long bytes) {
        this.journal = new JournalSettings(bytes, journal.reserveBytes());
        return this;
    }

    /** The engine stops cleanly rather than leave less than this free on its disk; 256 MiB unless told. */
    public EngineBuilder diskReserveBytes(long bytes) {
        this.journal = new JournalSettings(journal.rollBytes(), bytes);
        return this;
    }

    /**
     * Takes the engine's warnings as they arise. Unless told, they go to the system logger {@code io.millrace}. For those that hold at the moment,
     * see {@link Metrics#diagnostics}.
     *
     * <pre>{@code
     * builder.diagnostics(warning -> {
     *     if (warning.kind() == Diagnostic.Kind.INPUT_STALLED) {
     *         alerts.send(warning.subject(), warning.message().toString());
     *     }
     * });
     * }</pre>
     *
     * @param listener is called on any thread, also the engine's own, so it must not block or call the engine. It replaces any earlier one.
     */
    public EngineBuilder diagnostics(Consumer<Diagnostic> listener) {
        this.warnings = listener;
        return this;
    }

    /** Like {@link #diagnostics}, which it replaces, for a listener that wants only the words. */
    public EngineBuilder warnings(Consumer<String> warnings) {
        return diagnostics(warning -> warnings.accept(warning.message().toString()));
    }

    /**
     * Gives a watcher the means to read {@link Metrics} while a {@linkplain #replay replay} runs, or while {@link #start}
     * catches up with a journal. The watcher is called once, on the thread that starts the run, before the first entry. What
     * it is given works like {@link Engine#metrics} from then on.
     */
    public EngineBuilder metricsTo(Consumer<Supplier<Metrics>> watcher) {
        this.watcher = watcher;
        return this;
    }

    EngineBuilder cacheSlots(long slots) {
        this.cacheSlots = slots;
        return this;
    }

    EngineBuilder queueBatches(int batches) {
        this.queueBatches = batches;
        return this;
    }

    EngineBuilder disk(Disk disk) {
        this.disk = disk;
        return this;
    }

    /**
     * Opens the sinks and starts the threads. If the directory holds a journal, this returns once the engine has caught
     * up with it. It takes back a {@linkplain Engine#beginProvisionalEnd provisional end}. If columns of a source have been {@linkplain
     * io.millrace.row.ColumnType#widens widened}, it rebuilds state from the whole journal, and the sinks go on where they were.
     *
     * @return the running engine, which the caller must close
     * @throws IllegalArgumentException if the pipeline has no source, or settings contradict each other
     * @throws io.millrace.error.DirectoryInUseException if another engine has the directory
     * @throws io.millrace.error.JobChangedException if the directory or savepoint holds the state of another job
     * @throws io.millrace.error.DamagedDataException if the directory is too damaged to go on from
     * @throws io.millrace.error.SinkException if a sink cannot open
     * @throws MillraceException if the start fails in any other way
     */
    public Engine start() {
        if (directory == null && (sync || savepoint != null || backup != null)) {
            throw new IllegalArgumentException((sync ? "sync" : savepoint != null ? "A savepoint" : "A backup")
                    + " needs a directory to journal in.");
        }
        return new Engine(EngineRun.start(upgrade.apply(pipeline.plan()), settings(clock), directory), batchRows);
    }

    /**
     * Begins to follow the run that has the {@link #directory}, in order to take over from it. It returns at once.
     *
     * @return the standby, which the caller must close
     * @throws IllegalArgumentException as {@link #start} does, or if there is no directory
     */
    public Standby standBy() {
        if (directory == null) {
            throw new IllegalArgumentException(
                    "A standby needs the directory of the run that it is to take over from.");
        }
        return new Standby(new StandbyRun(upgrade.apply(pipeline.plan()), settings(clock), directory), batchRows);
    }

    /**
     * Runs the pipeline over the journal in a run's directory, which it only reads, and returns when that is done. The
     * pipeline may be any whose sources the journal has. Windows are left open unless the journaled run was finished, or a
     * range {@linkplain ReplayRange#input says otherwise}.
     *
     * @param runDirectory the {@link #directory} of a run, which may still be going
     * @return the final counts
     * @throws MillraceException if there is no journal, it is damaged, or an operator or sink fails
     */
    public Stats replay(Path runDirectory) {
        return replay(runDirectory, ReplayRange.all());
    }

    /**
     * Replays part of a journal, or at a pace. Interrupting the thread stops it, with a {@link MillraceException}.
     *
     * @param range the entries whose results the sinks are to get, and the pace
     * @return the final counts
     */
    public Stats replay(Path runDirectory, ReplayRange range) {
        return replay(List.of(runDirectory), range);
    }

    /**
     * Runs the pipeline over the journals of several runs, such as one for each day, as one input. State carries over from each to
     * the next, and only the end of the last ends the input. A journal's lanes take the place of those before, so its rows are late
     * if an earlier journal's watermark has passed them.
     *
     * @param runDirectories oldest first. Each journal must have the pipeline's sources, with the same types or narrower ones.
     * @param range its times are those of each journal's clock. With several journals, no checkpoint is used.
     * @return the final counts
     * @throws IllegalArgumentException if there is no directory
     * @throws MillraceException before any sink is opened, if a journal is missing, is named twice, or does not suit the pipeline
     */
    public Stats replay(List<Path> runDirectories, ReplayRange range) {
        if (runDirectories.isEmpty()) {
            throw new IllegalArgumentException("A replay needs the directory of at least one run.");
        }
        if (directory != null) {
            throw new IllegalArgumentException("A replay stores nothing, so it takes no directory of its own.");
        }
        // An end that the replay adds has the clock of the entry before it, and so is the same each time.
        return new Stats(
                EngineRun.replay(pipeline.plan(), settings(() -> Long.MIN_VALUE), runDirectories, range.range())
                        .gauges()
                        .stages
                        .counters());
    }

    private RunSettings settings(@Nullable LongSupplier givenClock) {
        if (pipeline.plan().sourceSchemas().isEmpty()) {
            throw new IllegalArgumentException("The pipeline has no source.");
        }
        if (state == StateBackend.ROCKSDB && memoryBytes > 0 && memoryBytes < RocksTier.LEAST_BUDGET_BYTES) {
            throw new IllegalArgumentException("RocksDB needs a memory budget of at least "
                    + (RocksTier.LEAST_BUDGET_BYTES >> 20) + " MiB, and this one is " + memoryBytes + " bytes.");
        }
        if (savepoint != null && warmUp != null) {
            throw new IllegalArgumentException("A run begins from a savepoint or from a warm-up. Leave one out.");
        }
        if (collectorThread && workers == 0) {
            throw new IllegalArgumentException(
                    "A collector thread needs a worker to feed it. Use workers(1), or leave out collectorThread().");
        }
        LongSupplier journalClock = givenClock != null ? givenClock : new OffsetEpochNanoClock()::nanoTime;
        LatencyClock stopwatch = givenClock != null ? LatencyClock.SEPARATE : new LatencyClock(journalClock, true);
        NativeLibraries.awaitLoading();
        IdleMode idling = IdleMode.valueOf(waitStrategy.name());
        return new RunSettings(
                new DispatchSettings(
                        workers,
                        collectorThread || workers > 1,
                        cpus,
                        idling,
                        ringEntries,
                        queueBatches,
                        stopwatch,
                        warnings),
                memoryBytes > 0 ? memoryBytes : machineMemoryBytes() / 2,
                new StateSettings(state == StateBackend.ROCKSDB, cacheSlots),
                journalClock,
                ticking,
                new DurabilitySettings(
                        journal,
                        disk,
                        sync,
                        checkpointEveryNanos,
                        retention,
                        savepoint,
                        warmUp,
                        backup == null ? null : backup.address),
                gauges -> watcher.accept(() -> MetricsSnapshot.of(gauges)));
    }

    private static long machineMemoryBytes() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }

    private static long within(String setting, long value, long least, long most) {
        if (value < least || value > most) {
            String range = most >= Integer.MAX_VALUE ? "at least " + least : "from " + least + " to " + most;
            throw new IllegalArgumentException(setting + " must be " + range + ", and is " + value + ".");
        }
        return value;
    }
}
