package io.millrace.internal.runtime;

import static java.util.Objects.requireNonNull;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.operator.StateSpace;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.rocksdb.RocksTier;
import io.millrace.internal.system.Kernel;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a plan, live or over a journal: it starts the parts in order, and stops and frees them in the reverse. */
public final class Run {
    private final Plan plan;
    private final Settings settings;
    private final boolean live;
    private final Failure failure;
    private final MemoryAccount transport = MemoryBudget.unlimited().account("ring");

    /** What has been started, the last first. */
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private @Nullable Started started;
    private @Nullable Checkpointer checkpointer;
    private @Nullable Ticker ticker;
    private @Nullable RunDirectory directory;

    private record Started(JournalCatalog catalog, Sequencer sequencer, Control control, Gauges gauges) {}

    Run(Plan plan, Settings settings, boolean live) {
        this.live = live;
        this.plan = plan.copy();
        this.settings = settings;
        this.failure = new Failure(settings.memoryBytes(), settings.state().onRocksDb());
    }

    /** Starts a run that takes input, after it has caught up with the directory's journal if there is one. */
    public static Run start(Plan plan, Settings settings, @Nullable Path directory) {
        Run run = new Run(plan, settings, true);
        run.attempt(() -> {
            if (directory == null) {
                run.launch(run.stagesAt(StartPoint.empty(JournalCatalog.of(plan.sourceSchemas()))))
                        .recovered();
            } else {
                new Recovery(run, new RunDirectory(directory)).start();
            }
            run.startTicker();
        });
        return run;
    }

    /** Runs a plan over part of a journal, and stops. */
    public static Run replay(Plan plan, Settings settings, Path directory, Replay.Range range) {
        Run run = new Run(plan, settings, false);
        run.attempt(() -> new Replay(run, new RunDirectory(directory), range).run());
        run.close();
        return run;
    }

    private void attempt(Runnable start) {
        try {
            start.run();
        } catch (Throwable e) {
            failure.record(e, 0);
        }
        if (failure.isSet()) {
            release();
            failure.check();
        }
    }

    /**
     * Builds the operators, with the state of a start point. They are the caller's until {@link #launch}.
     *
     * @throws SnapshotException if that state is damaged
     */
    Stages stagesAt(StartPoint start) {
        checkSources(start.catalog());
        return new Stages(plan, start, spaceFor(start.state()), settings, failure);
    }

    /** Stored state is restored where it was kept. Only a replay may have asked for the other place. */
    private StateSpace spaceFor(@Nullable Manifest state) {
        if (!(state == null ? settings.state().onRocksDb() : state.isOnRocksDb())) {
            return StateSpace.inMemory(settings.memoryBytes());
        }
        RocksTier.Setup setup = new RocksTier.Setup(
                directory == null ? null : directory.working(),
                settings.memoryBytes(),
                settings.state().cacheSlots());
        return StateSpace.on(RocksTier.open(setup, state == null ? List.of() : state.files()));
    }

    /** Has RocksDB work in a directory that this run has locked, and not in a temporary one. */
    void workIn(RunDirectory locked) {
        directory = locked;
    }

    public Optional<Path> directory() {
        return Optional.ofNullable(directory).map(RunDirectory::path);
    }

    private void checkSources(JournalCatalog catalog) {
        plan.sourceSchemas().forEach((name, schema) -> {
            Schema stored = catalog.source(name).layout().schema();
            if (!stored.equals(schema)) {
                throw new MillraceException("The source '" + name + "' has the columns " + stored
                        + " in the journal, but " + schema + " in the pipeline. Declare it as the journal has it.");
            }
        });
    }

    /** Starts the threads, and opens the sinks where the stages' start point has them. */
    Control launch(Stages stages) {
        return launch(stages, stages.start().state(), sink -> true);
    }

    /**
     * Starts the threads, and opens the sinks.
     *
     * @param outputs the checkpoint whose positions the sinks go on from, unless they begin anew
     * @param mayRetract which sinks, by name, may replace what they hold beyond those
     */
    Control launch(Stages stages, @Nullable Manifest outputs, Predicate<String> mayRetract) {
        Kernel.prepare();
        StartPoint start = stages.start();
        parts.push(stages);
        stages.collector().sinks().forEach(sink -> parts.push(sink::close));
        Dispatch dispatch = settings.workers() == 0
                ? new InlineDispatch(stages, transport, failure)
                : new RingDispatch(stages, settings, transport, failure);
        parts.push(dispatch);
        Inlet inlet = new Inlet(dispatch, failure);
        Sequencer sequencer = new Sequencer(inlet, start, plan, settings, failure);
        Control control = new Control(sequencer, inlet, start.catalog(), failure);
        parts.push(control::stop);
        Gauges gauges = new Gauges(plan, settings, stages, inlet, live);
        started = new Started(start.catalog(), sequencer, control, gauges);
        settings.watcher().accept(gauges);
        // Last, so that a start that fails touches no output; and on this thread, so that theirs inherit no pin.
        failure.check();
        stages.collector()
                .sinks()
                .forEach(sink -> sink.open(
                        outputs == null ? new byte[0] : outputs.sinkPosition(sink.name()),
                        mayRetract.test(sink.name())));
        return control;
    }

    /** Takes something that is to be closed after everything else. */
    void closeLast(AutoCloseable part) {
        parts.addLast(part);
    }

    void checkpointWith(Checkpointer started) {
        checkpointer = started;
        parts.push(started);
        started.start();
        gauges().show(started.log());
    }

    private void startTicker() {
        ticker = new Ticker(this);
        parts.push(ticker);
        ticker.start();
    }

    /** Sends the entries that follow a cursor, for as long as each is wanted. Damage ends the run after those before it. */
    void feed(JournalCursor cursor, Predicate<JournalCursor> wanted) {
        try {
            while (cursor.next() && wanted.test(cursor)) {
                sequencer().replay(cursor);
            }
        } catch (JournalException e) {
            failure.record(e, cursor.sequence() + 1);
            failure.check();
        }
    }

    Plan plan() {
        return plan;
    }

    Settings settings() {
        return settings;
    }

    Failure failure() {
        return failure;
    }

    public Sequencer sequencer() {
        return requireNonNull(started).sequencer();
    }

    public Control control() {
        return requireNonNull(started).control();
    }

    /** Its sources never change; all else is guarded by the sequencer's lock. */
    public JournalCatalog catalog() {
        return requireNonNull(started).catalog();
    }

    public Gauges gauges() {
        return requireNonNull(started).gauges();
    }

    /** Only a run that takes input has one. */
    public Ticker ticker() {
        return requireNonNull(ticker);
    }

    public Checkpointer checkpointer() {
        if (checkpointer == null) {
            throw new IllegalStateException("An engine without a directory stores nothing, so it has no checkpoints.");
        }
        return checkpointer;
    }

    /** Whether it has neither failed nor been closed. */
    public synchronized boolean isRunning() {
        return !parts.isEmpty() && !failure.isSet();
    }

    /** Throws if the run has failed. */
    public void check() {
        failure.check();
    }

    /** Runs what has been published, stops, and frees everything. Throws a failure that no caller has been told of. */
    public void close() {
        sequencer().checkCaller();
        release();
        failure.checkUnreported();
    }

    private synchronized void release() {
        if (parts.isEmpty()) {
            return;
        }
        if (started != null) {
            started.sequencer().refuseInput();
        }
        // An interrupt would close the files that are being written.
        boolean interrupted = Thread.interrupted();
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Throwable e) {
                failure.record(e, 0);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (started != null && !failure.isSet()) {
            LateRows.warn(gauges().counters(), settings.warnings());
        }
    }
}
