package io.millrace.monitoring;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.util.function.Predicate.not;

import io.millrace.Explanation;
import io.millrace.Metrics;
import io.millrace.ParameterValue;
import io.millrace.Stats;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.monitoring.internal.Json;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job at one moment, as JSON. A job that is starting has the same members as any other, at zero or empty. */
final class StatusJson {
    private final JobMonitor job;
    private final JobSnapshot snapshot;
    private final Optional<Metrics> metrics;
    private final List<Metrics.SetAside> setAside;

    StatusJson(JobMonitor job) {
        this.job = job;
        snapshot = job.snapshot();
        metrics = snapshot.metrics();
        setAside = metrics.map(Metrics::setAside).orElse(List.of());
    }

    /** {@code /health}, whose members and codes are documented. */
    Response health() {
        return Response.json(snapshot.state().isHealthy() ? HTTP_OK : HTTP_UNAVAILABLE, state());
    }

    /** {@code /status.json}: all that the page shows, with the candles of one symbol. */
    Response all(@Nullable String symbol, boolean isLast) {
        Stream<Diagnostic> waiting = snapshot.diagnostics().stream().filter(not(JobSnapshot::isWarning));
        Stream<Metrics.Worker> workers = metrics.stream().flatMap(all -> all.workers().stream());
        Stream<Json> results = job.outputs().stream().map(output -> output.json(job.zone, symbol));
        Json all = state().with("title", job.title)
                .with("hasEnded", snapshot.state().hasEnded())
                .with("isLast", isLast)
                .with("waiting", waiting.map(this::diagnostic))
                .with("resumed", metrics.flatMap(Metrics::resumption).map(StatusJson::resumption))
                .with("setAside", setAside.stream().map(this::setAside))
                .with("messages", job.messages().entrySet().stream().map(this::message))
                .with("time", metrics.map(Metrics::time).orElseGet(Instant::now))
                .with("zone", job.zone.equals(ZoneOffset.UTC) ? "UTC" : job.zone.getId())
                .with("totals", totals())
                .with("steps", IntStream.range(0, snapshot.plan().size()).mapToObj(this::step))
                .with(
                        "parameters",
                        metrics.stream()
                                .flatMap(read -> read.parameters().stream())
                                .map(StatusJson::parameter))
                .with("workerShares", workers.map(Metrics.Worker::share))
                .with("ring", ring(metrics.map(Metrics::ring)))
                .with("checkpoint", metrics.flatMap(Metrics::checkpoints).map(StatusJson::checkpoint))
                .with("whyNoCheckpoint", whyNoCheckpoint())
                .with("backup", metrics.flatMap(Metrics::backup).map(StatusJson::backup))
                .with("history", job.history())
                .with("results", results);
        return Response.json(HTTP_OK, all);
    }

    /** {@code /symbols.json}: the symbols whose candles the page can offer for a search. */
    static Response symbols(JobMonitor job, String search) {
        Stream<String> found = job.outputs().stream().flatMap(output -> output.search(search).stream());
        return Response.json(HTTP_OK, new Json().with("symbols", found.distinct()));
    }

    private Json state() {
        Json state = new Json()
                .with("state", snapshot.state().toString())
                .with("failure", snapshot.failure())
                .with("problems", snapshot.problems().stream().map(this::diagnostic));
        snapshot.standby()
                .ifPresent(standby -> state.with(
                        "standby",
                        new Json()
                                .with("warm", standby.isWarm())
                                .with("entriesBehind", standby.entriesBehind())
                                .with("behindMs", standby.timeBehind())));
        return state;
    }

    private Json diagnostic(Diagnostic diagnostic) {
        return new Json()
                .with("kind", diagnostic.kind().name().toLowerCase(Locale.ROOT))
                .with("subject", diagnostic.subject())
                .with("message", job.spell(diagnostic.message()));
    }

    private Json message(Map.Entry<Diagnostic, Instant> said) {
        return diagnostic(said.getKey())
                .with("time", said.getValue())
                .with("isWarning", JobSnapshot.isWarning(said.getKey()));
    }

    private static Json parameter(ParameterValue parameter) {
        return new Json()
                .with("name", parameter.name())
                .with("type", parameter.type().toString())
                .with("value", parameter.value())
                .with("default", parameter.defaultValue());
    }

    private static Json resumption(Metrics.Resumption from) {
        return new Json().with("checkpoint", from.checkpointTime()).with("rows", from.rows());
    }

    private Json setAside(Metrics.SetAside rows) {
        return new Json()
                .with("source", rows.source())
                .with("reason", rows.reason())
                .with("rows", rows.rows())
                .with("sample", rows.sample())
                .with("advice", job.spell(rows.advice()));
    }

    private String whyNoCheckpoint() {
        return job.engine().filter(engine -> engine.directory().isEmpty()).isPresent()
                ? job.spell(
                        Message.of("This job takes none, so it cannot resume. To change that, set {}.", Setting.DIR))
                : "Checkpoints are shown once the job is running. A replay takes none.";
    }

    private static <T> long count(Optional<T> of, ToLongFunction<T> measure) {
        return of.stream().mapToLong(measure).sum();
    }

    private Json totals() {
        Optional<Stats> stats = metrics.map(Metrics::stats);
        OptionalLong journal = metrics.map(Metrics::journalBytes).orElse(OptionalLong.empty());
        // Stats counts a row once for each query that it was late for.
        long late = setAside.stream()
                .filter(rows -> !rows.reason().equals("unreadable"))
                .mapToLong(Metrics.SetAside::rows)
                .sum();
        return new Json()
                .with("rows", count(stats, Stats::rows))
                .with("results", snapshot.results())
                .with("late", late)
                .with("partlyLate", count(stats, Stats::partlyLate))
                .with("rejected", count(stats, Stats::rejected))
                .with("stateBytes", count(metrics, Metrics::stateBytes))
                .with("budgetBytes", count(metrics, Metrics::budgetBytes))
                .with("journalBytes", journal.isPresent() ? journal.getAsLong() : null);
    }

    private Json step(int place) {
        Explanation.Step planned = snapshot.plan().get(place);
        Optional<Metrics.Step> step = metrics.map(all -> all.steps().get(place));
        return new Json()
                .with("name", planned.name())
                .with("kind", planned.kind())
                .with("does", planned.does())
                .with("inputs", planned.inputs())
                .with("key", planned.key())
                .with("rowsIn", count(step, Metrics.Step::rowsIn))
                .with("rowsOut", count(step, Metrics.Step::rowsOut))
                .with("late", count(step, Metrics.Step::late))
                .with("stateBytes", count(step, Metrics.Step::stateBytes))
                .with("slots", count(step, Metrics.Step::slots))
                .with("watermark", step.flatMap(Metrics.Step::watermark))
                .with("lagMs", step.flatMap(Metrics.Step::watermarkLag));
    }

    private static Json ring(Optional<Metrics.Ring> ring) {
        return new Json()
                .with("capacity", count(ring, Metrics.Ring::capacity))
                .with("filled", count(ring, Metrics.Ring::filled))
                .with("heldBackMs", count(ring, one -> one.heldBack().toMillis()));
    }

    private static Json backup(Metrics.Backup backup) {
        return new Json()
                .with("address", backup.address())
                .with("ageMs", backup.age())
                .with("bytes", backup.bytes());
    }

    private static Json checkpoint(Metrics.Checkpoints newest) {
        return new Json()
                .with("count", newest.count())
                .with("durationMs", newest.duration())
                .with("pauseMs", newest.pause())
                .with("bytes", newest.bytes())
                .with("writtenBytes", newest.writtenBytes())
                .with("ageMs", newest.age());
    }
}
