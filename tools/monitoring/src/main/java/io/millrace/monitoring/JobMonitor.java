package io.millrace.monitoring;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Explanation;
import io.millrace.Metrics;
import io.millrace.Pipeline;
import io.millrace.Standby;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.SettingNames;
import io.millrace.extension.Sink;
import io.millrace.monitoring.internal.CandleKeeper;
import io.millrace.monitoring.internal.Cells;
import io.millrace.monitoring.internal.Json;
import io.millrace.monitoring.internal.Keeper;
import io.millrace.monitoring.internal.LatestResults;
import io.millrace.monitoring.internal.RankingKeeper;
import io.millrace.monitoring.internal.RowRing;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a job tells a {@link StatusServer} about itself, from before it has an engine until after its end. Any thread may call it.
 *
 * <pre>{@code
 * JobMonitor monitor = new JobMonitor("desk", ZoneOffset.UTC, SettingNames.METHODS);
 * bars.to("bars", monitor.watch("bars", sink, bars.schema(), View.CANDLES, bars.canUpdate()));
 * try (StatusServer page = StatusServer.start(monitor, HttpAddress.loopback(8080))) {
 *     monitor.starting(pipeline, builder);
 *     try (Engine engine = builder.start()) {
 *         monitor.running(engine);
 *         feed(engine);
 *     } catch (RuntimeException e) {
 *         monitor.failed(e);
 *         throw e;
 *     }
 * }
 * }</pre>
 */
public final class JobMonitor implements Consumer<Diagnostic> {
    /** How the page shows an output's latest results. */
    public enum View {
        /** A chart for each symbol. It needs the columns {@code window_start}, {@code window_end}, {@code symbol}, {@code open}, {@code high}, {@code low}, {@code close} and {@code volume}. */
        CANDLES,
        /** The newest window's ranking. It needs the columns {@code window_end}, {@code rank} and {@code symbol}, and the measure last. */
        RANKING,
        /** The last rows, of any columns. */
        TABLE
    }

    private static final int TABLE_ROWS = 200;
    private static final int MESSAGES = 20;

    final String title;
    final ZoneId zone;
    private final SettingNames settingNames;
    private final History history = new History();
    private final Map<String, LatestResults<?>> outputs = new LinkedHashMap<>();
    private final Map<Diagnostic, Instant> messages = new LinkedHashMap<>();
    private final Map<Diagnostic.Kind, Diagnostic> beforeStart = new LinkedHashMap<>();

    /** What the job last said. An engine that has ended overrules it, until the job says how it ended. */
    private JobState state = JobState.STARTING;

    private @Nullable Throwable failure;
    private List<Explanation.Step> plan = List.of();
    private @Nullable Supplier<Metrics> metrics;
    private @Nullable Engine engine;
    private @Nullable Supplier<Standby.Status> standby;

    /**
     * Makes the monitor of a job that is starting.
     *
     * @param name the page's heading
     * @param zone the zone in which the page shows times
     * @param settingNames how the page spells the settings that it advises
     */
    public JobMonitor(String name, ZoneId zone, SettingNames settingNames) {
        this.title = name;
        this.zone = zone;
        this.settingNames = settingNames;
    }

    /**
     * Says what the job waits for before it can start an engine, and forgets any engine that it has given up.
     *
     * @param what words that complete "Waiting for ...", such as "the first row of the source 'quotes'"
     */
    public synchronized void waitingFor(Message what) {
        state = JobState.STARTING;
        failure = null;
        accept(Diagnostic.ofRun(Diagnostic.Kind.AWAITING_INPUT, "Waiting for {}.", what));
        metrics = null;
        engine = null;
        standby = null;
    }

    /**
     * Wraps a sink so that the page shows its latest results. The wrapper passes on every call, and allocates nothing for a row.
     *
     * @param <T> {@link Row} or {@link io.millrace.row.RowBatch}
     * @param name the name that the pipeline gives the sink
     * @param sink the sink to wrap
     * @param schema the columns of its results
     * @param view how to show them
     * @param canUpdate whether a row may replace or withdraw an earlier one
     * @return the sink to give the pipeline
     */
    public synchronized <T> Sink<T> watch(String name, Sink<T> sink, Schema schema, View view, boolean canUpdate) {
        Keeper keeper = switch (view) {
            case CANDLES -> new CandleKeeper(schema, canUpdate);
            case RANKING -> new RankingKeeper(schema);
            case TABLE -> new RowRing(schema, TABLE_ROWS);
        };
        // The other views apply updates, where a table lists them.
        LatestResults<T> latest = new LatestResults<>(
                name, sink, schema, view.name().toLowerCase(Locale.ROOT), keeper, canUpdate && view == View.TABLE);
        outputs.put(name, latest);
        return latest;
    }

    /**
     * Adds a warning or note from a connector or the job to the page's messages. One of {@link Diagnostic.Kind#AWAITING_INPUT} instead says what
     * the start waits for. The page reads current problems, and late and unreadable rows, from the engine itself.
     */
    @Override
    public synchronized void accept(Diagnostic diagnostic) {
        switch (diagnostic.kind()) {
            case AWAITING_INPUT -> beforeStart.put(diagnostic.kind(), diagnostic);
            case LATE_ROWS, UNREADABLE_ROWS -> {}
            default -> {
                messages.remove(diagnostic);
                messages.put(diagnostic, Instant.now());
            }
        }
        if (messages.size() > MESSAGES) {
            messages.remove(messages.keySet().iterator().next());
        }
    }

    /** Says that this builder is about to start an engine. It takes the builder's {@link EngineBuilder#metricsTo}, to show the recovery. */
    public synchronized void starting(Pipeline pipeline, EngineBuilder builder) {
        waitingFor(Message.text("the engine to start"));
        plan = pipeline.explain().steps();
        builder.metricsTo(source -> measureWith(source, JobState.STARTING));
    }

    private synchronized void measureWith(Supplier<Metrics> source, JobState now) {
        state = now;
        metrics = source;
        history.begin(snapshot());
    }

    /** Says that the engine has caught up with its journal, and takes input. From now on the page sees by itself if the engine ends. */
    public synchronized void running(Engine started) {
        engine = started;
        standby = null;
        plan = started.explain().steps();
        measureWith(started::metrics, JobState.RUNNING);
    }

    /**
     * Says that the job stands by, until it is next {@linkplain #waitingFor waiting}, {@link #starting} or {@link #running}.
     *
     * @param status such as {@link Standby#status}
     */
    public synchronized void standingBy(Supplier<Standby.Status> status) {
        standby = status;
    }

    /** Says that this builder is about to replay a journal. It takes the builder's {@link EngineBuilder#metricsTo}. */
    public synchronized void replaying(Pipeline pipeline, EngineBuilder builder) {
        starting(pipeline, builder);
        builder.metricsTo(source -> measureWith(source, JobState.RUNNING));
    }

    /** Says that the job takes no more input, and is writing its last results. */
    public synchronized void stopping() {
        state = JobState.STOPPING;
    }

    /** Says that the input has ended and all results have been written. */
    public synchronized void finished() {
        state = JobState.FINISHED;
    }

    /** Says that the job was stopped before the end of its input. */
    public synchronized void stopped() {
        state = JobState.STOPPED;
    }

    /** Says that the job has failed, inside its engine or outside. The page shows the cause's message. */
    public synchronized void failed(Throwable cause) {
        state = JobState.FAILED;
        failure = cause;
    }

    String spell(Message message) {
        return message.spell(settingNames);
    }

    synchronized Optional<Engine> engine() {
        return Optional.ofNullable(engine);
    }

    synchronized JobSnapshot snapshot() {
        Optional<Metrics> now = Optional.ofNullable(metrics).map(Supplier::get);
        Optional<Standby.Status> readiness =
                Optional.ofNullable(state.hasEnded() ? null : standby).map(Supplier::get);
        JobState shown = readiness.isPresent()
                ? JobState.STANDBY
                : state.hasEnded() ? state : now.map(this::stateOf).orElse(state);
        Throwable cause =
                failure != null ? failure : now.flatMap(Metrics::failure).orElse(null);
        List<Diagnostic> current = shown.hasEnded()
                ? List.of()
                : readiness
                        .map(JobMonitor::problemsOf)
                        .or(() -> now.map(Metrics::diagnostics))
                        .orElse(List.copyOf(beforeStart.values()));
        // With no output watched, nothing tells results from other rows, and every sink counts.
        List<String> names = plan.stream()
                .filter(step -> step.kind().equals("sink"))
                .map(Explanation.Step::name)
                .filter(name -> outputs.isEmpty() || outputs.containsKey(name))
                .toList();
        return new JobSnapshot(
                shown, cause == null ? null : spell(Message.of("{}", cause)), plan, now, current, names, readiness);
    }

    private static List<Diagnostic> problemsOf(Standby.Status standby) {
        return standby.whyCold().stream()
                .map(why -> Diagnostic.of(Diagnostic.Kind.STANDBY_COLD, "", why))
                .toList();
    }

    private JobState stateOf(Metrics now) {
        return switch (now.phase()) {
            case STOPPED -> JobState.STOPPED;
            case FINISHED -> JobState.FINISHED;
            case FAILED -> JobState.FAILED;
            default -> state;
        };
    }

    /** The engine times a blocked output from the first reading that sees it, so this must run whether or not anyone looks. */
    synchronized void sample() {
        history.add(snapshot());
    }

    /** Each with the time when it was last given, oldest first. */
    synchronized Map<Diagnostic, Instant> messages() {
        return new LinkedHashMap<>(messages);
    }

    synchronized Json history() {
        return history.json();
    }

    synchronized List<LatestResults<?>> outputs() {
        return List.copyOf(outputs.values());
    }

    /** Says that the job has run before, until its engine has started and tells so itself. */
    public synchronized void willResume(Instant checkpointTime) {
        String time = Cells.spell(checkpointTime.truncatedTo(ChronoUnit.SECONDS), zone);
        beforeStart.put(
                Diagnostic.Kind.NOTE,
                Diagnostic.ofRun(
                        Diagnostic.Kind.NOTE,
                        "The job will resume from its checkpoint of {}, and its totals will show then.",
                        time));
    }
}
