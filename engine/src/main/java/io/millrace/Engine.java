package io.millrace;

import io.millrace.diagnostic.HealthCheck;
import io.millrace.error.MillraceException;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.operator.rank.LimitOperation;
import io.millrace.internal.parameter.DeclaredParameter;
import io.millrace.internal.parameter.TypedValue;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.recovery.Checkpointer;
import io.millrace.internal.runtime.EngineRun;
import io.millrace.internal.runtime.NativeLibraries;
import io.millrace.internal.sequencer.ParameterSetter;
import io.millrace.internal.stage.StateQuery;
import io.millrace.internal.time.Nanos;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * A running pipeline. Its output depends on its journal and its pipeline alone: not on workers, batches or timing.
 *
 * <pre>{@code
 * try (Engine engine = Engine.builder(pipeline).directory(Path.of("run")).start()) {
 *     RowWriter writer = engine.writer(trades);
 *     writer.set(TIME, nanos).set(SYMBOL, "ABC").set(SIZE, 100).publish();
 *     engine.finish();    // Leave this out to keep windows open for the next start.
 * }
 * }</pre>
 *
 * <p><b>Life cycle.</b> {@link EngineBuilder#start} returns it running, after any recovery. It runs until it is {@linkplain #close closed},
 * is {@linkplain #finish finished} or fails, and cannot be started again. Close it in every case, since it holds threads, native memory and
 * its directory's lock. Once it is closed, calls that send input or wait throw {@link IllegalStateException}; its figures can still be read.
 *
 * <p><b>Threads.</b> Any thread may call it. Its own sinks and functions may not send input to it, wait for it or stop it.
 *
 * <p><b>Failure.</b> An error on any thread stops all of it. The next call that sends input, waits or stops throws the error as a
 * {@link MillraceException}, or as one of the subtypes in {@code io.millrace.error}.
 */
public final class Engine implements AutoCloseable {
    private static final String DEFAULT_LANE = "main";

    private final EngineRun run;
    private final int batchRows;

    /** By source and lane number, so that what writers have left is flushed in the same order on every run. */
    private final Map<Long, Lane> lanes = new ConcurrentSkipListMap<>();

    Engine(EngineRun run, int batchRows) {
        this.run = run;
        this.batchRows = batchRows;
    }

    /**
     * Begins to say how a pipeline is to be run.
     *
     * @param pipeline the job, which is read when the engine starts
     */
    public static EngineBuilder builder(Pipeline pipeline) {
        return new EngineBuilder(pipeline);
    }

    /**
     * Runs a pipeline over the journal of an earlier run: {@link EngineBuilder#replay} with every default.
     *
     * @param runDirectory the {@linkplain EngineBuilder#directory directory} of that run
     * @return the final counts
     */
    public static Stats replay(Pipeline pipeline, Path runDirectory) {
        return builder(pipeline).replay(runDirectory);
    }

    /**
     * Runs a pipeline over the journals of several runs as one input: {@link EngineBuilder#replay(List, ReplayRange)} with every
     * default.
     *
     * @param runDirectories oldest first
     * @return the final counts
     */
    public static Stats replay(Pipeline pipeline, List<Path> runDirectories) {
        return builder(pipeline).replay(runDirectories, ReplayRange.all());
    }

    /** Loads the libraries that would delay the start of the first engine. A short-lived program can call it early, on another thread. */
    public static void preload() {
        NativeLibraries.load();
    }

    /**
     * A new writer to a source's default lane. Take one for each thread, and keep it.
     *
     * @throws IllegalArgumentException if the source is of another pipeline
     * @throws IllegalStateException if the default lane is new and the source has ended
     */
    public RowWriter writer(Source source) {
        return lane(source).writer();
    }

    /**
     * Registers a text of up to 64 bytes, such as a ticker, and returns the handle by which writers can
     * {@linkplain RowWriter#set(io.millrace.row.TextColumn, Symbol) set} it. Do so once for each, and keep the handle. An engine
     * takes four million, and keeps them on the heap until it is closed.
     */
    public Symbol symbol(String text) {
        return new Symbol(run.sequencer(), text);
    }

    /** A source's default lane, which is live and named {@code main}. */
    public Lane lane(Source source) {
        return lane(source, DEFAULT_LANE);
    }

    /**
     * The live lane of this name, which is opened if it is new. Open all lanes of a source before writing to any: one
     * that is not open yet cannot hold the watermark back.
     *
     * @param name what the journal knows the lane by, so give the same after a restart
     * @throws IllegalArgumentException if the source is of another pipeline, or the lane was opened as bounded
     * @throws IllegalStateException if the lane is new and the source has ended
     */
    public Lane lane(Source source, String name) {
        return lane(source, name, false);
    }

    /**
     * Like {@link #lane(Source, String)}, for input that is all there already, such as a file. A bounded lane never counts as quiet.
     */
    public Lane boundedLane(Source source, String name) {
        return lane(source, name, true);
    }

    private Lane lane(Source source, String name, boolean bounded) {
        if (!run.plan().nodes().contains(source.node)) {
            throw new IllegalArgumentException(
                    "The source '" + source.name() + "' is not of the pipeline that this engine runs.");
        }
        Plan.checkName(name);
        SourceRecord stored = run.sequencer().catalog().source(source.name());
        LaneRecord lane = run.sequencer().lane(stored, name, bounded);

        return lanes.computeIfAbsent(
                (long) stored.index() << Integer.SIZE | lane.index(),
                number -> new Lane(run.sequencer(), source, stored, lane, batchRows));
    }

    /**
     * Journals the clock now, and the quiet time of {@linkplain EventTime#idle idle} lanes, so that whatever waits for them
     * goes on. The engine does this {@linkplain EngineBuilder#tickEvery by itself} unless told not to.
     */
    public void tick() {
        run.ticker().tick();
    }

    /** Like {@link #set(Map)}, for one parameter. It also refuses a handle of another pipeline. */
    public <T> long set(Parameter<T> parameter, T value) {
        return set(own(parameter).name(), value);
    }

    /** Like {@link #set(Map)}, for one parameter. */
    public long set(String name, Object value) {
        return set(Map.of(name, value));
    }

    /**
     * Changes some {@linkplain Parameter parameters} together, and returns once that is journaled. Rows that were published before have the old values,
     * and those after it the new ones: on every worker, in recovery and in replay. Rows that the calling thread has appended are sent first, unless
     * their writer has a position.
     *
     * @param values by the name of each parameter, a value of its type or the text of one
     * @return the number of the journal entry
     * @throws IllegalArgumentException if a name is unknown or a value does not fit. None is then changed.
     * @throws IllegalStateException if the input has ended
     */
    public long set(Map<String, ?> values) {
        ParameterSetter setter = new ParameterSetter(run.sequencer());
        Map<DeclaredParameter, TypedValue> checked = setter.check(values);
        run.sequencer().checkCaller();
        lanes.values().forEach(Lane::flushOwnWriters);
        try {
            return setter.set(checked);
        } catch (IllegalStateException e) {
            run.failure().check();
            throw e;
        }
    }

    /**
     * The value of a parameter that the next row will get. Any thread may ask. A function must use {@linkplain Parameter its handle's} {@code get} instead,
     * since it may be running an earlier entry.
     *
     * @throws IllegalArgumentException if the handle is of another pipeline
     */
    public <T> T get(Parameter<T> parameter) {
        return parameter.objectOf(run.sequencer().parameters().values().get(own(parameter)));
    }

    private DeclaredParameter own(Parameter<?> parameter) {
        if (!run.sequencer().parameters().values().has(parameter.declared)) {
            throw new IllegalArgumentException(
                    "The parameter '" + parameter.name() + "' is not of the pipeline that this engine runs.");
        }
        return parameter.declared;
    }

    /**
     * Waits until every result of what has been published so far has reached its sink, and the sinks have flushed.
     *
     * <p>Rows that a writer has appended and not flushed are not yet published. Windows that are open stay open.
     *
     * @throws MillraceException if the engine fails, or the thread is interrupted
     */
    public void drain() {
        run.signals().drain();
    }

    /**
     * Takes a checkpoint of all that has been published, and returns when it is durable.
     *
     * @return the new checkpoint, or the last one if no entry has come since
     * @throws IllegalStateException if the engine has no directory
     */
    public Checkpoint checkpoint() {
        Checkpointer checkpointer = run.checkpointer();
        return StoredCheckpoint.of(checkpointer.directory(), checkpointer.checkpoint());
    }

    /**
     * Takes a checkpoint, and copies it to {@code savepoints/NAME} in the engine's directory. A savepoint is never
     * removed, and needs nothing else: copy it anywhere, and {@linkplain EngineBuilder#savepoint begin from it}.
     *
     * @param name the name of the savepoint's directory
     * @throws IllegalStateException if the engine has no directory
     * @throws MillraceException if the name is taken or the copy cannot be written; the engine then goes on
     */
    public Checkpoint savepoint(String name) {
        Path savepoint = run.checkpointer().directory().savepoint(name);
        return StoredCheckpoint.ofSavepoint(savepoint, run.checkpointer().savepoint(savepoint));
    }

    /**
     * What a keyed operator keeps for a key, after all that has been published and before all that follows. The query
     * travels the ring like a row, so the answer is of one moment and the workers take no lock. It changes no result.
     *
     * @param operator the {@linkplain KeyedResults#name name} of the operator
     * @param key a value for each of the key's columns: null, an object of the kind that {@link StateRow} gives, or its text
     * @return a row for each piece of state, such as an open window; none if the key has none
     * @throws IllegalArgumentException if there is no such keyed operator, or the key does not fit it
     */
    public List<StateRow> query(String operator, @Nullable Object... key) {
        StateQuery query = StateQueries.about(run.plan().nodes(), operator, key);
        run.signals().ask(query);
        return query.answer().stream()
                .<StateRow>map(found -> new QueriedRow(found.part(), found.values()))
                .toList();
    }

    /** The counts so far, earlier runs on the same directory included. A sink may ask for them too. */
    public Stats stats() {
        return new Stats(run.gauges().stages.counters());
    }

    /**
     * How the engine is doing now. Any thread may ask, a sink's too, and also after a failure or {@link #close}. It waits
     * for none of the engine's work, and changes no result.
     */
    public Metrics metrics() {
        return MetricsSnapshot.of(run.gauges());
    }

    /** As {@link Metrics#stateBytes}, but cheap enough to ask after every few batches. */
    public long stateBytes() {
        return run.gauges().stages.stateBytes();
    }

    /** The {@linkplain EngineBuilder#memoryBytes most} that state may take. */
    public long budgetBytes() {
        return run.gauges().budgetBytes;
    }

    /** The plan that it runs, as {@link Pipeline#explain} gave it at the start. */
    public Explanation explain() {
        return ExplainedPlan.of(run.plan());
    }

    /**
     * Has {@link Metrics#diagnostics} include what a check reports, from now until the engine stops. A connector reports an outage in this way.
     *
     * @param check is asked whenever metrics are read, on the reader's thread
     */
    public void addHealthCheck(HealthCheck check) {
        run.gauges().diagnostics.add(check);
    }

    /**
     * What has stopped the engine, if anything has. A caller with nothing to publish can ask this. It counts as being told, so {@link #close}
     * does not throw the failure afterwards. An onlooker should use {@link Metrics#failure}.
     */
    public Optional<MillraceException> failure() {
        try {
            run.failure().check();
            return Optional.empty();
        } catch (MillraceException e) {
            return Optional.of(e);
        }
    }

    /** Whether the input has been ended by {@link #finish}, in this run or an earlier one on the same directory. */
    public boolean isFinished() {
        return run.sequencer().locked(run.sequencer().catalog()::isFinished);
    }

    /**
     * Whether a flow will have no more rows, since every way to it from a source leads through a limit that has given all
     * of its own. The program may then stop writing, and {@link #finish}. Any thread may ask.
     */
    public boolean hasReachedLimits(Flow flow) {
        return LimitOperation.bounding(flow.node)
                .filter(limits -> limits.stream()
                        .allMatch(limit -> run.gauges().watermark(limit).orElse(0) == Nanos.END))
                .isPresent();
    }

    /** The directory that it journals in, if it has one. */
    public Optional<Path> directory() {
        return run.directory();
    }

    /**
     * Makes all that follows provisional, for an input that may only have broken off, as a pipe does when its producer dies. Rows that
     * are published after this, the ends of lanes and {@link #finish} give their results as usual, and a replay gives them too. But the
     * next start on the directory takes them back and goes on from here, with the windows open. Files are then cut back, and other sinks
     * get those windows again: see {@link io.millrace.extension.Sink#beginProvisional}.
     *
     * <pre>{@code
     * engine.beginProvisionalEnd();
     * engine.finish();
     * }</pre>
     *
     * <p>It sends the rows that the calling thread has appended, and takes a checkpoint, which {@link #checkpoint} and {@link #savepoint}
     * give from then on. Once the input has been finished, it does nothing.
     *
     * @throws IllegalStateException if the engine has no directory, or another thread has appended rows and not flushed them
     */
    public void beginProvisionalEnd() {
        Checkpointer checkpointer = run.checkpointer();
        if (!isFinished()) {
            lanes.values().forEach(Lane::flushWriters);
            checkpointer.beginProvisionalEnd();
        }
    }

    /**
     * Ends the input, for good unless the end is {@linkplain #beginProvisionalEnd provisional}, closes every window, and then stops as {@link #close} does. Rows that the calling thread
     * has appended are sent first.
     *
     * @throws IllegalStateException if another thread has appended rows and not flushed them
     */
    public void finish() {
        run.failure().check();
        lanes.values().forEach(Lane::flushWriters);
        run.sequencer().finish();
        run.close();
        run.failure().check();
    }

    /**
     * Runs what has been published, takes a checkpoint, closes the sinks and frees all memory. Windows stay open, so a restart on the same
     * directory goes on where this stopped. Calling it again does nothing.
     *
     * @throws MillraceException if the engine has failed and no call has thrown that yet
     */
    @Override
    public void close() {
        run.sequencer().checkCaller();
        // An interrupt is the usual reason to close, and must not cost the last rows.
        boolean interrupted = Thread.interrupted();
        try {
            if (run.isRunning()) {
                lanes.values().forEach(lane -> lane.flushWritersToClose(run::warn));
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            run.close();
        }
    }
}
