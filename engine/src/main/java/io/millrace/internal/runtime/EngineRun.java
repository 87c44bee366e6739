package io.millrace.internal.runtime;

import static java.util.Objects.requireNonNull;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.error.MillraceException;
import io.millrace.internal.backup.BackupAddress;
import io.millrace.internal.backup.BackupThread;
import io.millrace.internal.backup.Restore;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.clock.Ticker;
import io.millrace.internal.dispatch.Dispatcher;
import io.millrace.internal.dispatch.FailureLatch;
import io.millrace.internal.dispatch.InlineDispatcher;
import io.millrace.internal.dispatch.RingDispatcher;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.metrics.FinalWarnings;
import io.millrace.internal.metrics.Gauges;
import io.millrace.internal.metrics.RunStatus;
import io.millrace.internal.operator.StateSpace;
import io.millrace.internal.operator.sink.SinkOperator;
import io.millrace.internal.parameter.RequestListener;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.recovery.Checkpointer;
import io.millrace.internal.recovery.Launcher;
import io.millrace.internal.recovery.Recovery;
import io.millrace.internal.recovery.Replay;
import io.millrace.internal.recovery.WarmState;
import io.millrace.internal.sequencer.ParameterSetter;
import io.millrace.internal.sequencer.RingPublisher;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.sequencer.SignalSender;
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
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a plan, live or over a journal: it starts the parts in order, and stops and frees them in the reverse. */
public final class EngineRun implements Launcher {
    private final Plan plan;
    private final RunSettings settings;

    private final FailureLatch failure;
    private final RunStatus status;
    private final MemoryAccount transport = MemoryBudget.unlimited().account("ring");

    /** What has been started, the last first. */
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private @Nullable SignalSender signals;
    private @Nullable Gauges gauges;
    private @Nullable Checkpointer checkpointer;
    private @Nullable Ticker ticker;
    private @Nullable RunDirectory directory;

    EngineRun(Plan plan, RunSettings settings) {
        this(
                plan,
                settings,
                new FailureLatch(settings.memoryBytes(), settings.state().onRocksDb()));
    }

    private EngineRun(Plan plan, RunSettings settings, FailureLatch failure) {
        this.plan = plan.copy();
        this.settings = settings;
        this.failure = failure;
        this.status = new RunStatus(failure);
    }

    /** Starts a run that takes input, after it has caught up with the directory's journal if there is one. */
    public static EngineRun start(Plan plan, RunSettings settings, @Nullable Path directory) {
        plan.parameters().requireNonePinned();
        EngineRun run = new EngineRun(plan, settings);
        run.attempt(() -> {
            if (directory == null) {
                StartPoint start = WarmUpRun.inMemory(plan, settings, run.parts::push);
                run.launch(run.stagesAt(start)).recovered();
            } else {
                settings.durability().checkFor(directory);
                run.recover(new RunDirectory(directory), DirectoryLock.acquire(directory));
            }
            run.takeInput();
        });
        return run;
    }

    /** Like {@link #start(Plan, RunSettings, Path)}, with the directory's lock, which the run frees. */
    static EngineRun start(Plan plan, RunSettings settings, RunDirectory directory, DirectoryLock lock) {
        EngineRun run = new EngineRun(plan, settings);
        run.attempt(() -> {
            run.recover(directory, lock);
            run.takeInput();
        });
        return run;
    }

    /** A run for a standby to launch. It then {@linkplain #takeOver takes over}, or is {@linkplain #discard discarded}. */
    static EngineRun standingBy(Plan plan, RunSettings settings) {
        EngineRun run = new EngineRun(plan, settings);
        run.status.enter(RunStatus.Phase.STANDING_BY);
        run.failure.inputIsJournaled();
        return run;
    }

    /** Makes a standby's run take input, with the directory's lock, which it frees. */
    EngineRun takeOver(RunDirectory locked, DirectoryLock lock, WarmState.Takeover takeover) {
        attempt(() -> {
            recoveryIn(locked, lock).takeOver(takeover, this::checkpointWith);
            status.caughtUp(gauges().rows());
            takeInput();
        });
        return this;
    }

    /** Frees a standby's or a warm-up's run, and tells no one of its figures or its failure. */
    void discard() {
        failure.record(new FailureLatch.Abandoned(), 0);
        release();
    }

    private void takeInput() {
        takeParameters();
        startTicker();
    }

    /** Runs a plan over part of one or more journals, and stops. */
    public static EngineRun replay(Plan plan, RunSettings settings, List<Path> directories, Replay.Range range) {
        EngineRun run = new EngineRun(plan, settings);
        run.status.enter(RunStatus.Phase.REPLAYING);
        run.attempt(() -> Replay.run(
                run,
                directories.stream().map(RunDirectory::new).toList(),
                range,
                settings.dispatch().idleMode()));
        run.close();
        return run;
    }

    @Override
    public void runAside(Plan part, RunDirectory scratch, Consumer<Launcher> work) {
        EngineRun side = new EngineRun(part, settings.unwatched(), failure);
        side.workIn(scratch);
        side.attempt(() -> work.accept(side));
        side.release();
        failure.check();
    }

    @Override
    public long memoryBytes() {
        return settings.memoryBytes();
    }

    void attempt(Runnable start) {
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

    @Override
    public Stages stagesAt(StartPoint start) {
        checkSources(start.catalog());
        return new Stages(plan, start, spaceFor(start.state()), settings.dispatch(), failure);
    }

    /** Stored state is restored where it was kept. Only a replay may have asked for the other place. */
    private StateSpace spaceFor(@Nullable Manifest state) {
        if (!((state == null || state.isBlank()) ? settings.state().onRocksDb() : state.isOnRocksDb())) {
            return StateSpace.inMemory(settings.memoryBytes());
        }
        Path working = directory == null ? null : directory.working();
        long cacheSlots = settings.state().cacheSlots();
        RocksTier.Setup setup = new RocksTier.Setup(working, settings.memoryBytes(), cacheSlots);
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

    @Override
    public void startThreads(Stages stages) {
        Kernel.prepare();
        parts.push(stages);
        stages.sinks().forEach(sink -> parts.push(sink::close));
        Dispatcher dispatch = settings.dispatch().workers() == 0
                ? new InlineDispatcher(stages, transport, failure)
                : new RingDispatcher(stages, settings.dispatch(), transport, failure);
        parts.push(dispatch);
        RingPublisher publisher = new RingPublisher(dispatch, failure);
        Sequencer sequencer = new Sequencer(publisher, stages.start(), plan, settings.dispatch(), settings.clock());
        signals = new SignalSender(sequencer);
        parts.push(signals::stop);
        gauges = new Gauges(plan, stages, sequencer, status, settings.memoryBytes());

        settings.watcher().accept(gauges);
    }

    @Override
    public void openSinks(@Nullable Manifest outputs, Predicate<String> mayRetract) {
        // Sinks open last, so that a failed start touches no output, and on this thread, so that theirs are not pinned.
        failure.check();
        for (SinkOperator<?> sink : gauges().stages.sinks()) {
            sink.open(outputs == null ? new byte[0] : outputs.sinkPosition(sink.name()), mayRetract.test(sink.name()));
        }
    }

    private void recover(RunDirectory locked, DirectoryLock lock) {
        Recovery recovery = recoveryIn(locked, lock);
        WarmUpRun.prepare(plan, settings, locked);
        recovery.start(this::checkpointWith);
        status.caughtUp(gauges().rows());
    }

    private Recovery recoveryIn(RunDirectory locked, DirectoryLock lock) {
        Recovery recovery = new Recovery(
                this, locked, lock, settings.durability(), settings.state().onRocksDb());
        // It is closed last, also where a standby's threads have started before it.
        parts.addLast(recovery);
        workIn(locked);
        return recovery;
    }

    private void checkpointWith(Checkpointer started) {
        checkpointer = started;
        BackupAddress address = settings.durability().backup();
        BackupThread backup = address == null ? null : new BackupThread(address, started.directory(), this::warn);
        // It is closed after the last checkpoint.
        Optional.ofNullable(backup).ifPresent(parts::push);
        parts.push(started);
        started.start();
        gauges().show(started.log());
        Restore.unmark(started.directory().path());
        if (backup != null) {
            backup.start(() -> sequencer().catalog().isFinished());
            started.log().whenTaken(backup::wake);
            gauges().show(backup);
        }
    }

    /** Comes when the run begins to take input: it journals what is new in the parameters' declarations, and lets other processes set them. */
    private void takeParameters() {
        ParameterSetter setter = new ParameterSetter(sequencer());
        setter.journalDeclarations(this::warn);
        if (directory != null && !plan.parameters().all().isEmpty()) {
            RequestListener requests =
                    new RequestListener(directory.path(), values -> setter.set(setter.check(values)), this::warn);
            parts.push(requests);
            requests.start();
        }
    }

    private void startTicker() {
        ticker = new Ticker(plan, sequencer(), failure, settings.ticking(), this::warn);
        parts.push(ticker);
        ticker.stallChecks().forEach(gauges().diagnostics::add);
        ticker.start();
    }

    @Override
    public Plan plan() {
        return plan;
    }

    @Override
    public void warn(Diagnostic warning) {
        settings.dispatch().warnings().accept(warning);
    }

    @Override
    public FailureLatch failure() {
        return failure;
    }

    @Override
    public RunStatus status() {
        return status;
    }

    @Override
    public Sequencer sequencer() {
        return gauges().sequencer;
    }

    @Override
    public SignalSender signals() {
        return requireNonNull(signals);
    }

    public Gauges gauges() {
        return requireNonNull(gauges);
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
        if (gauges != null) {
            sequencer().refuseInput();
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
        if (gauges != null && !failure.isSet()) {
            boolean finished = status.phase() == RunStatus.Phase.REPLAYING
                    || sequencer().catalog().isFinished();
            status.enter(finished ? RunStatus.Phase.FINISHED : RunStatus.Phase.STOPPED);
            FinalWarnings.warn(gauges().stages, this::warn);
        }
    }
}
