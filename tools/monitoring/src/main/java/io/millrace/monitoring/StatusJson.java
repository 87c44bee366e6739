package io.millrace.monitoring;

import io.millrace.Explanation;
import io.millrace.Metrics;
import io.millrace.Stats;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.monitoring.internal.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code /status.json}: all that the page shows. A job that is starting has the same members, at zero or empty. */
final class StatusJson {
    private StatusJson() {}

    static Json of(JobMonitor job, @Nullable String symbol) {
        JobMonitor.Look look = job.look();
        Optional<Metrics> metrics = look.metrics();
        return new Json()
                .with("title", job.title())
                .with("state", look.health().phase().toString())
                .with("failure", look.health().failure())
                .with("hasEnded", look.health().phase().hasEnded())
                .with("problems", List.of())
                .with(
                        "waiting",
                        look.health().phase() == Health.Phase.STARTING
                                ? List.of(job.spell(Message.of("Waiting for {}.", job.awaited())))
                                : List.of())
                .with("setAside", List.of())
                .with("whyNoCheckpoint", whyNoCheckpoint(job))
                .with(
                        "messages",
                        job.messages().entrySet().stream()
                                .map(said -> new Json()
                                        .with("time", said.getValue().toEpochMilli())
                                        .with("isWarning", said.getKey().kind() != Diagnostic.Kind.NOTE)
                                        .with("message", job.spell(said.getKey().message())))
                                .toList())
                .with("time", metrics.map(Metrics::time).orElseGet(Instant::now).toEpochMilli())
                .with(
                        "zone",
                        job.zone().equals(ZoneOffset.UTC) ? "UTC" : job.zone().getId())
                .with("totals", totals(look))
                .with(
                        "steps",
                        IntStream.range(0, look.plan().size())
                                .mapToObj(place -> step(
                                        look.plan().get(place),
                                        metrics.map(all -> all.steps().get(place))))
                                .toList())
                .with(
                        "workers",
                        metrics.stream()
                                .flatMap(all -> all.workers().stream())
                                .map(StatusJson::worker)
                                .toList())
                .with("ring", ring(metrics.map(Metrics::ring)))
                .with(
                        "checkpoint",
                        metrics.flatMap(Metrics::checkpoints)
                                .map(StatusJson::checkpoint)
                                .orElse(null))
                .with("history", job.history())
                .with(
                        "results",
                        job.outputs().entrySet().stream()
                                .map(output -> output.getValue().json(output.getKey(), job.zone(), symbol))
                                .toList());
    }

    /** {@code /symbols.json}: the symbols whose candles the page can offer for a search. */
    static Json symbols(JobMonitor job, String search) {
        return new Json()
                .with(
                        "symbols",
                        job.outputs().values().stream()
                                .flatMap(output -> output.search(search).stream())
                                .distinct()
                                .toList());
    }

    private static String whyNoCheckpoint(JobMonitor job) {
        return job.engine().filter(engine -> engine.directory().isEmpty()).isPresent()
                ? job.spell(
                        Message.of("This job takes none, and cannot resume. Give it a directory with {}.", Setting.DIR))
                : "Checkpoints are shown once the job is running. A replay takes none.";
    }

    private static <T> long count(Optional<T> of, ToLongFunction<T> measure) {
        return of.stream().mapToLong(measure).sum();
    }

    private static double millis(Duration duration) {
        return duration.toNanos() / 1e6;
    }

    private static Json totals(JobMonitor.Look look) {
        Optional<Stats> stats = look.metrics().map(Metrics::stats);
        OptionalLong journal = look.metrics().map(Metrics::journalBytes).orElse(OptionalLong.empty());
        return new Json()
                .with("rows", count(stats, Stats::rows))
                .with("results", look.results())
                .with("late", count(stats, Stats::late))
                .with("partlyLate", count(stats, Stats::partlyLate))
                .with("rejected", count(stats, Stats::rejected))
                .with("stateBytes", count(look.metrics(), Metrics::stateBytes))
                .with("budgetBytes", count(look.metrics(), Metrics::budgetBytes))
                .with("journalBytes", journal.isPresent() ? journal.getAsLong() : null);
    }

    private static Json step(Explanation.Step planned, Optional<Metrics.Step> step) {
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
                .with(
                        "watermark",
                        step.flatMap(Metrics.Step::watermark)
                                .map(Instant::toEpochMilli)
                                .orElse(null))
                .with(
                        "lagMs",
                        step.flatMap(Metrics.Step::watermarkLag)
                                .map(Duration::toMillis)
                                .orElse(null));
    }

    private static Json worker(Metrics.Worker worker) {
        return new Json()
                .with("index", worker.index())
                .with("rows", worker.rows())
                .with("share", worker.share());
    }

    private static Json ring(Optional<Metrics.Ring> ring) {
        return new Json()
                .with("capacity", count(ring, Metrics.Ring::capacity))
                .with("filled", count(ring, Metrics.Ring::filled))
                .with("heldBackMs", count(ring, one -> one.heldBack().toMillis()));
    }

    private static Json checkpoint(Metrics.Checkpoints newest) {
        return new Json()
                .with("count", newest.count())
                .with("durationMs", millis(newest.duration()))
                .with("pauseMs", millis(newest.pause()))
                .with("bytes", newest.bytes())
                .with("writtenBytes", newest.writtenBytes())
                .with("ageMs", newest.age().toMillis());
    }
}
