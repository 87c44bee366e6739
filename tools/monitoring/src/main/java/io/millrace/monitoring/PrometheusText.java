package io.millrace.monitoring;

import static java.net.HttpURLConnection.HTTP_OK;

import io.millrace.Metrics;
import io.millrace.ParameterValue;
import io.millrace.Standby;
import io.millrace.Stats;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Quantiles;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code /metrics}: the one place that names the metrics. Dashboards and alerts rely on these names, so none may change. */
final class PrometheusText {
    private static final List<Double> QUANTILES = List.of(0.5, 0.9, 0.99, 0.999);

    private final List<MetricSnapshot> families = new ArrayList<>();

    private PrometheusText() {}

    static Response of(JobSnapshot snapshot) throws IOException {
        PrometheusText text = new PrometheusText();
        new MetricFamilies<>(text.families, List.of(JobState.values()), phase -> Labels.of("state", phase.toString()))
                .gauge("status", "1 for the state that the job is in.", phase -> bit(phase == snapshot.state()));
        MetricFamilies.unlabelled(text.families, Optional.of(snapshot.problems()))
                .gauge("problems", "Silent inputs, blocked outputs and outages now.", List::size);
        snapshot.standby().ifPresent(text::addStandby);
        snapshot.metrics().ifPresent(metrics -> text.add(metrics, snapshot.outputs()));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(bytes, new MetricSnapshots(text.families));
        return new Response(HTTP_OK, PrometheusTextFormatWriter.CONTENT_TYPE, bytes.toByteArray());
    }

    private void add(Metrics metrics, List<String> outputs) {
        addTotals(metrics);
        new MetricFamilies<>(families, outputs, output -> Labels.of("output", output))
                .counter("results", "Results given to an output.", metrics.stats()::results);
        addSteps(metrics.steps());
        addLanes(metrics.lanes());
        addWorkers(metrics.workers());
        addParameters(metrics.parameters());
        addRing(metrics.ring());
        addCheckpoints(metrics.checkpoints());
        addBackup(metrics.backup());
        addLatency(metrics.latency());
    }

    private void addStandby(Standby.Status status) {
        var standby = MetricFamilies.unlabelled(families, Optional.of(status));
        standby.gauge(
                "standby_warm", "1 if a standby would take over with the state that it has.", one -> bit(one.isWarm()));
        standby.gauge(
                "standby_behind_entries",
                "Journal entries that a standby has yet to run.",
                Standby.Status::entriesBehind);
        standby.gauge(
                "standby_behind_seconds",
                "The journal's time that those entries span.",
                one -> seconds(one.timeBehind()));
    }

    private void addTotals(Metrics metrics) {
        var rows = MetricFamilies.unlabelled(families, Optional.of(metrics.stats()));
        rows.counter("rows", "Rows that the sources gave.", Stats::rows);
        rows.counter("late_rows", "Rows set aside as late.", Stats::late);
        rows.counter("partly_late_rows", "Rows too late for some of their sliding windows.", Stats::partlyLate);
        rows.counter("rejected_rows", "Pieces of input that could not be read as rows.", Stats::rejected);
        var job = MetricFamilies.unlabelled(families, Optional.of(metrics));
        job.gauge("state_bytes", "Memory that state takes.", Metrics::stateBytes);
        job.gauge("state_budget_bytes", "The most memory that state may take.", Metrics::budgetBytes);
        job.gaugeIfAny(
                "journal_bytes",
                "The journal's size on disk.",
                all -> all.journalBytes().stream().asDoubleStream().boxed().findAny());
    }

    private void addSteps(List<Metrics.Step> all) {
        var steps = new MetricFamilies<>(families, all, step -> Labels.of("step", step.name(), "kind", step.kind()));
        steps.counter("step_rows_in", "Rows that a step took.", Metrics.Step::rowsIn);
        steps.counter("step_rows_out", "Rows that a step gave.", Metrics.Step::rowsOut);
        steps.counter("step_late_rows", "Rows that a step set aside as late.", Metrics.Step::late);
        steps.counter("step_partly_late_rows", "Rows too late for some of a step's windows.", Metrics.Step::partlyLate);
        steps.counter(
                "step_rejected_rows", "Pieces of a source's input that could not be read.", Metrics.Step::rejected);
        steps.gauge("step_state_bytes", "Memory that a step's state takes.", Metrics.Step::stateBytes);
        steps.gauge("step_state_slots", "Keyed entries in a step's state.", Metrics.Step::slots);
        steps.gaugeIfAny(
                "step_watermark_timestamp_seconds",
                "A step's watermark.",
                step -> step.watermark().map(PrometheusText::epochSeconds));
        steps.gaugeIfAny(
                "step_watermark_lag_seconds",
                "How far a step's watermark is behind the clock.",
                step -> step.watermarkLag().map(PrometheusText::seconds));
    }

    private void addLanes(List<Metrics.Lane> all) {
        var lanes =
                new MetricFamilies<>(families, all, lane -> Labels.of("source", lane.source(), "lane", lane.name()));
        lanes.gauge("lane_ended", "1 if a lane has ended.", lane -> bit(lane.ended()));
        lanes.gauge("lane_idle", "1 if a lane has been quiet for its source's idle time.", lane -> bit(lane.idle()));
        lanes.gaugeIfAny(
                "lane_watermark_timestamp_seconds",
                "A lane's watermark.",
                lane -> lane.watermark().map(PrometheusText::epochSeconds));
        lanes.gaugeIfAny(
                "lane_watermark_lag_seconds",
                "How far a lane's watermark is behind the clock.",
                lane -> lane.watermarkLag().map(PrometheusText::seconds));
    }

    private void addWorkers(List<Metrics.Worker> all) {
        var workers =
                new MetricFamilies<>(families, all, worker -> Labels.of("worker", Integer.toString(worker.index())));
        workers.counter("worker_rows", "Keyed rows that a worker owned.", Metrics.Worker::rows);
        workers.gauge("worker_share_ratio", "A worker's share of all keyed rows.", Metrics.Worker::share);
    }

    private void addParameters(List<ParameterValue> all) {
        new MetricFamilies<>(families, all, each -> Labels.of("name", each.name()))
                .gaugeIfAny(
                        "parameter",
                        "A parameter's value: a number, 0 or 1, or seconds since the epoch.",
                        PrometheusText::numberOf);
        List<ParameterValue> texts =
                all.stream().filter(each -> numberOf(each).isEmpty()).toList();
        new MetricFamilies<>(families, texts, each -> Labels.of("name", each.name(), "value", each.value()))
                .gauge("parameter_text", "1, with the value of a text parameter as a label.", each -> 1);
    }

    private static Optional<Double> numberOf(ParameterValue parameter) {
        return switch (parameter.type().family()) {
            case INT64, FLOAT64, DECIMAL -> Optional.of(Double.parseDouble(parameter.value()));
            case BOOL -> Optional.of(bit(Boolean.parseBoolean(parameter.value())));
            case TIMESTAMP -> Optional.of(epochSeconds(Instant.parse(parameter.value())));
            case TEXT -> Optional.empty();
        };
    }

    private void addRing(Metrics.Ring only) {
        var ring = MetricFamilies.unlabelled(families, Optional.of(only));
        ring.gauge("ring_capacity_entries", "Batches that may wait for the workers.", Metrics.Ring::capacity);
        ring.gauge("ring_filled_entries", "Batches that are waiting for the workers.", Metrics.Ring::filled);
        ring.counter(
                "ring_held_back_seconds",
                "Time that input waited for room in the ring.",
                one -> seconds(one.heldBack()));
    }

    private void addCheckpoints(Optional<Metrics.Checkpoints> taken) {
        var newest = MetricFamilies.unlabelled(families, taken);
        newest.counter("checkpoints", "Checkpoints taken.", Metrics.Checkpoints::count);
        newest.gauge(
                "checkpoint_duration_seconds", "How long the newest checkpoint took.", one -> seconds(one.duration()));
        newest.gauge(
                "checkpoint_pause_seconds",
                "How long the newest checkpoint held the workers.",
                one -> seconds(one.pause()));
        newest.gauge("checkpoint_bytes", "The newest checkpoint's size.", Metrics.Checkpoints::bytes);
        newest.gauge(
                "checkpoint_written_bytes",
                "What was written for the newest checkpoint.",
                Metrics.Checkpoints::writtenBytes);
        newest.gauge("checkpoint_age_seconds", "Time since the newest checkpoint.", one -> seconds(one.age()));
    }

    private void addBackup(Optional<Metrics.Backup> kept) {
        var backup = MetricFamilies.unlabelled(families, kept);
        backup.gauge("backup_age_seconds", "Time since the backup last had everything.", one -> seconds(one.age()));
        backup.gauge("backup_bytes", "What a restore would fetch.", Metrics.Backup::bytes);
        backup.counter("backup_uploaded_bytes", "What has gone to the backup's store.", Metrics.Backup::uploadedBytes);
        backup.counter("backup_failures", "Failed attempts to bring the backup up to date.", Metrics.Backup::failures);
    }

    private void addLatency(Metrics.Latency latency) {
        Quantiles.Builder quantiles = Quantiles.builder();
        // To Prometheus, a quantile of nothing is not a number.
        boolean isEmpty = latency.max().isZero();
        QUANTILES.forEach(quantile ->
                quantiles.quantile(quantile, isEmpty ? Double.NaN : seconds(latency.percentile(quantile * 100))));
        families.add(SummarySnapshot.builder()
                .name(MetricFamilies.PREFIX + "latency_seconds")
                .help("Time from a batch's arrival until its results have been given to the outputs.")
                .dataPoint(SummaryDataPointSnapshot.builder()
                        .count(latency.count())
                        .sum(seconds(latency.total()))
                        .quantiles(quantiles.build())
                        .build())
                .build());
        MetricFamilies.unlabelled(families, Optional.of(latency))
                .gauge("latency_max_seconds", "The longest recent latency.", recent -> seconds(recent.max()));
    }

    private static double bit(boolean set) {
        return set ? 1 : 0;
    }

    private static double seconds(Duration duration) {
        return duration.toSeconds() + duration.toNanosPart() / 1e9;
    }

    private static double epochSeconds(Instant time) {
        return seconds(Duration.between(Instant.EPOCH, time));
    }
}
