package io.millrace.monitoring;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Explanation;
import io.millrace.Metrics;
import io.millrace.Pipeline;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.SettingNames;
import io.millrace.extension.Sink;
import io.millrace.monitoring.internal.CandleKeeper;
import io.millrace.monitoring.internal.Json;
import io.millrace.monitoring.internal.Keeper;
import io.millrace.monitoring.internal.LatestResults;
import io.millrace.monitoring.internal.RankingKeeper;
import io.millrace.monitoring.internal.RowRing;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.time.Instant;
import java.time.ZoneId;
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

    /** A job at one moment. It has no metrics until its engine has been built. */
    record Look(Health health, List<Explanation.Step> plan, Optional<Metrics> metrics, List<String> outputs) {
        /** The results of all of the outputs. */
        long results() {
            return metrics.stream()
                    .flatMapToLong(now -> outputs.stream().mapToLong(now.stats()::results))
                    .sum();
        }
    }

    private static final int TABLE_ROWS = 200;
    private static final int MESSAGES = 20;

    private final String title;
    private final ZoneId zone;
    private final SettingNames settingNames;
    private final History history = new History();
    private final Map<String, LatestResults<?>> outputs = new LinkedHashMap<>();
    private final Map<Diagnostic, Instant> messages = new LinkedHashMap<>();
    private Message awaited = Message.text("its input");
    private Health health = new Health(Health.Phase.STARTING, null);
    private List<Explanation.Step> plan = List.of();
    private @Nullable Supplier<Metrics> metrics;
    private @Nullable Engine engine;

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
        health = new Health(Health.Phase.STARTING, null);
        awaited = what;
        metrics = null;
        engine = null;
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
                sink, schema, view.name().toLowerCase(Locale.ROOT), keeper, canUpdate && view == View.TABLE);
        outputs.put(name, latest);
        return latest;
    }

    /** Shows a warning or note from a connector or the job. The page reads those of the engine by itself. */
    @Override
    public synchronized void accept(Diagnostic diagnostic) {
        // The page has a card of its own for these, with figures that stay up to date.
        if (diagnostic.kind() != Diagnostic.Kind.LATE_ROWS && diagnostic.kind() != Diagnostic.Kind.UNREADABLE_ROWS) {
            messages.remove(diagnostic);
            messages.put(diagnostic, Instant.now());
        }
        if (messages.size() > MESSAGES) {
            messages.remove(messages.keySet().iterator().next());
        }
    }

    /** Says that this builder is about to start an engine. It takes the builder's {@link EngineBuilder#metricsTo}, to show the recovery. */
    public synchronized void starting(Pipeline pipeline, EngineBuilder builder) {
        waitingFor(Message.text("the engine to start"));
        plan = pipeline.explain().steps();
        builder.metricsTo(this::measureWith);
    }

    private synchronized void measureWith(Supplier<Metrics> source) {
        metrics = source;
        history.begin(look());
    }

    /** Says that the engine has caught up with its journal, and takes input. */
    public synchronized void running(Engine started) {
        health = new Health(Health.Phase.RUNNING, null);
        engine = started;
    }

    /** Says that this builder is about to replay a journal. It takes the builder's {@link EngineBuilder#metricsTo}. */
    public synchronized void replaying(Pipeline pipeline, EngineBuilder builder) {
        starting(pipeline, builder);
        builder.metricsTo(source -> {
            synchronized (this) {
                health = new Health(Health.Phase.RUNNING, null);
                measureWith(source);
            }
        });
    }

    /** Says that the job takes no more input, and is writing its last results. */
    public synchronized void stopping() {
        engine().flatMap(Engine::failure).ifPresent(failure -> {
            throw failure;
        });
        health = new Health(Health.Phase.STOPPING, null);
        engine = null;
    }

    /** Says that the input has ended and all results have been written. */
    public synchronized void finished() {
        health = new Health(Health.Phase.FINISHED, null);
    }

    /** Says that the job was stopped before the end of its input. */
    public synchronized void stopped() {
        health = new Health(Health.Phase.STOPPED, null);
    }

    /** Says that the job has failed, inside its engine or outside. The page shows the cause's message. */
    public synchronized void failed(Throwable cause) {
        engine = null;
        health = new Health(Health.Phase.FAILED, spell(Message.of("{}", cause)));
    }

    String spell(Message message) {
        return message.spell(settingNames);
    }

    String title() {
        return title;
    }

    ZoneId zone() {
        return zone;
    }

    synchronized Health health() {
        return engine().flatMap(Engine::failure)
                .map(failure -> new Health(Health.Phase.FAILED, failure.getMessage()))
                .orElse(health);
    }

    synchronized Optional<Engine> engine() {
        return Optional.ofNullable(engine);
    }

    synchronized List<Explanation.Step> plan() {
        return plan;
    }

    synchronized Look look() {
        return new Look(health(), plan, Optional.ofNullable(metrics).map(Supplier::get), List.copyOf(outputs.keySet()));
    }

    synchronized void sample() {
        history.add(look());
    }

    synchronized Message awaited() {
        return awaited;
    }

    /** Each with the time when it was last given, oldest first. */
    synchronized Map<Diagnostic, Instant> messages() {
        return new LinkedHashMap<>(messages);
    }

    synchronized Json history() {
        return history.json();
    }

    synchronized Map<String, LatestResults<?>> outputs() {
        return new LinkedHashMap<>(outputs);
    }
}
