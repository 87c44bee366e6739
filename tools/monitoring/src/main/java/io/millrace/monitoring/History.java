package io.millrace.monitoring;

import io.millrace.Metrics;
import io.millrace.monitoring.internal.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The last few minutes of a job's rates, latency and lag, for the page's charts. Its owner guards it. */
final class History {
    private static final int SAMPLES = 300;

    /** So that the sampler's first turn, which may come just after the start, gives no rate from a moment's rows. */
    private static final long LEAST_NANOS = 200_000_000;

    private record Counts(long nanos, long rows, long results, long timed) {
        static Counts of(JobSnapshot snapshot, Metrics metrics) {
            return new Counts(
                    System.nanoTime(),
                    metrics.stats().rows(),
                    snapshot.results(),
                    metrics.latency().count());
        }
    }

    private record Sample(
            Instant time,
            double rowsPerSecond,
            double resultsPerSecond,
            @Nullable Double p50Micros,
            @Nullable Double p99Micros,
            Optional<Duration> lagMs) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    private @Nullable Counts last;

    /** Takes the counts that rates start from, which include those of earlier runs. */
    void begin(JobSnapshot snapshot) {
        last = snapshot.metrics().map(metrics -> Counts.of(snapshot, metrics)).orElse(null);
    }

    void add(JobSnapshot snapshot) {
        Counts before = last;
        if (before == null || snapshot.metrics().isEmpty() || System.nanoTime() - before.nanos < LEAST_NANOS) {
            return;
        }
        Metrics metrics = snapshot.metrics().get();
        Counts now = Counts.of(snapshot, metrics);
        double seconds = (now.nanos - before.nanos) / 1e9;
        boolean timed = now.timed > before.timed;
        if (samples.size() == SAMPLES) {
            samples.removeFirst();
        }
        samples.add(new Sample(
                metrics.time(),
                (now.rows - before.rows) / seconds,
                (now.results - before.results) / seconds,
                timed ? metrics.latency().percentile(50).toNanos() / 1e3 : null,
                timed ? metrics.latency().percentile(99).toNanos() / 1e3 : null,
                metrics.steps().stream()
                        .flatMap(step -> step.watermarkLag().stream())
                        .max(Comparator.naturalOrder())));
        last = now;
    }

    Json json() {
        return new Json()
                .with("time", samples.stream().map(Sample::time))
                .with("rowsPerSecond", samples.stream().map(Sample::rowsPerSecond))
                .with("resultsPerSecond", samples.stream().map(Sample::resultsPerSecond))
                .with("p50Micros", samples.stream().map(Sample::p50Micros))
                .with("p99Micros", samples.stream().map(Sample::p99Micros))
                .with("lagMs", samples.stream().map(Sample::lagMs));
    }
}
