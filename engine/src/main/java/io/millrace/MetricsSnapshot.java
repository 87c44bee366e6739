package io.millrace;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.metrics.CheckpointGauge;
import io.millrace.internal.metrics.Gauges;
import io.millrace.internal.metrics.RunStatus;
import io.millrace.internal.metrics.SetAsideRows;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.sequencer.RingPublisher;
import io.millrace.internal.stage.LatencyLog;
import io.millrace.internal.state.snapshot.SnapshotFile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;

/** One reading of a run's gauges. */
record MetricsSnapshot(
        Instant time,
        Metrics.Phase phase,
        Optional<MillraceException> failure,
        Optional<Metrics.Resumption> resumption,
        List<Diagnostic> diagnostics,
        List<Metrics.SetAside> setAside,
        Stats stats,
        List<Metrics.Step> steps,
        List<Metrics.Lane> lanes,
        List<Metrics.Worker> workers,
        List<ParameterValue> parameters,
        Metrics.Ring ring,
        Optional<Metrics.Checkpoints> checkpoints,
        OptionalLong journalBytes,
        Optional<Metrics.Backup> backup,
        Metrics.Latency latency,
        long stateBytes,
        long budgetBytes)
        implements Metrics {

    static Metrics of(Gauges gauges) {
        // First, so that the figures are final if the phase says so.
        RunStatus.Phase phase = gauges.status.phase();
        StepReadings steps = new StepReadings(gauges);
        Optional<CheckpointGauge> stored = gauges.checkpoints();
        return new MetricsSnapshot(
                Instant.now(),
                Phase.valueOf(phase.name()),
                gauges.status.failure().filter(failure -> phase == RunStatus.Phase.FAILED),
                resumption(gauges),
                gauges.diagnostics.find(phase),
                SetAsideRows.of(gauges.stages).stream()
                        .map(MetricsSnapshot::setAside)
                        .toList(),
                steps.stats(),
                steps.steps(),
                steps.lanes(),
                workers(gauges.stages.workerContexts().stream()
                        .mapToLong(Stage::ownedRows)
                        .toArray()),
                ParameterValue.of(gauges.sequencer.parameters()),
                ring(gauges.sequencer.publisher()),
                stored.map(log -> checkpoints(log.newest())),
                stored.map(log -> OptionalLong.of(log.journalBytes())).orElseGet(OptionalLong::empty),
                gauges.backup()
                        .map(now -> new BackupReading(
                                now.address(), now.age(), now.bytes(), now.uploadedBytes(), now.failures())),
                latency(gauges.stages.latency()),
                gauges.stages.stateBytes(),
                gauges.budgetBytes);
    }

    private static Optional<Metrics.Resumption> resumption(Gauges gauges) {
        Optional<Instant> time = StepReadings.instant(gauges.stages.start().clockNanos());
        return gauges.status.recoveredRows(gauges.rows()).stream()
                .<Metrics.Resumption>mapToObj(rows -> new ResumptionReading(time, rows))
                .findAny();
    }

    private static Metrics.SetAside setAside(SetAsideRows rows) {
        return new SetAsideReading(rows.source(), rows.reason(), rows.rows(), rows.sample(), rows.advice());
    }

    private static Metrics.Ring ring(RingPublisher publisher) {
        Duration heldBack = Duration.ofNanos(publisher.backpressure().nanos());
        return new RingReading(
                publisher.dispatch().capacity(), publisher.dispatch().filled(), heldBack);
    }

    private static List<Metrics.Worker> workers(long[] rows) {
        double all = Math.max(1, LongStream.of(rows).sum());
        return IntStream.range(0, rows.length)
                .<Metrics.Worker>mapToObj(i -> new WorkerReading(i, rows[i], rows[i] / all))
                .toList();
    }

    private static Metrics.Checkpoints checkpoints(CheckpointGauge.Newest newest) {
        Manifest manifest = newest.manifest();
        return new CheckpointReading(
                newest.count(),
                Duration.ofNanos(newest.durationNanos()),
                Duration.ofNanos(manifest.pauseNanos()),
                manifest.files().stream().mapToLong(SnapshotFile::bytes).sum(),
                manifest.writtenBytes(),
                Duration.ofNanos(newest.ageNanos()));
    }

    private static Metrics.Latency latency(LatencyLog log) {
        return new LatencyReading(log.count(), Duration.ofNanos(log.totalNanos()), log.recent());
    }

    private record ResumptionReading(Optional<Instant> checkpointTime, long rows) implements Metrics.Resumption {}

    private record SetAsideReading(String source, String reason, long rows, List<String> sample, Message advice)
            implements Metrics.SetAside {}

    private record BackupReading(String address, Duration age, long bytes, long uploadedBytes, long failures)
            implements Metrics.Backup {}

    private record WorkerReading(int index, long rows, double share) implements Metrics.Worker {}

    private record RingReading(int capacity, int filled, Duration heldBack) implements Metrics.Ring {}

    private record CheckpointReading(
            long count, Duration duration, Duration pause, long bytes, long writtenBytes, Duration age)
            implements Metrics.Checkpoints {}

    private record LatencyReading(long count, Duration total, Histogram recent) implements Metrics.Latency {
        @Override
        public Duration percentile(double percent) {
            if (!(percent >= 0 && percent <= 100)) {
                throw new IllegalArgumentException("A percentile must be from 0 to 100, and is " + percent + ".");
            }
            return Duration.ofNanos(recent.getValueAtPercentile(percent));
        }

        @Override
        public Duration max() {
            return percentile(100);
        }

        @Override
        public String toString() {
            return count + " entries, median " + percentile(50) + ", longest " + max();
        }
    }
}
