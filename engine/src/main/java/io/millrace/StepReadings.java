package io.millrace;

import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.metrics.Gauges;
import io.millrace.internal.operator.Counter.Measure;
import io.millrace.internal.operator.source.SourceOperator;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads what the stages count and hold, and sums it by step. What a step was sent follows from what its inputs gave. */
final class StepReadings {
    private final Gauges gauges;
    private final Stats stats;
    private final long clockNanos;
    private final Map<Node, Long> rowsOut = new HashMap<>();
    private final Map<Node, Long> watermarks = new HashMap<>();

    StepReadings(Gauges gauges) {
        this.gauges = gauges;
        this.stats = new Stats(gauges.stages.counters());
        this.clockNanos = gauges.clockNanos();
    }

    Stats stats() {
        return stats;
    }

    List<Metrics.Step> steps() {
        List<Metrics.Step> steps = new ArrayList<>();
        // In order, since each node needs the figures of its inputs.
        for (Node node : gauges.nodes) {
            steps.add(step(node));
        }
        return List.copyOf(steps);
    }

    private Metrics.Step step(Node node) {
        long in = rowsIn(node);
        long out = rowsOut(node, in);
        long watermark = gauges.watermark(node)
                .orElseGet(() ->
                        node.inputs().stream().mapToLong(watermarks::get).min().orElse(Nanos.BEGINNING));
        rowsOut.put(node, out);
        watermarks.put(node, watermark);
        return new StepReading(
                node.name(),
                node.operation().outline(node).kind(),
                in,
                out,
                stats.count(node, Measure.LATE) + stats.count(node, Measure.TOO_FAR_AHEAD),
                stats.count(node, Measure.PARTLY_LATE),
                stats.count(node, Measure.REJECTED),
                gauges.stateBytes(node),
                gauges.slots(node),
                instant(watermark),
                lag(watermark));
    }

    private long rowsIn(Node node) {
        Operation operation = node.operation();
        if (operation instanceof Operation.Read) {
            return stats.count(node, Measure.ROWS);
        } else if (operation instanceof Operation.Side) {
            return stats.count(node, Measure.HANDED_ON);
        } else if (operation instanceof Operation.WriteRejects) {
            return node.inputs().stream()
                    .mapToLong(source -> stats.count(source, Measure.REJECTED))
                    .sum();
        }
        return node.inputs().stream().mapToLong(rowsOut::get).sum();
    }

    private long rowsOut(Node node, long rowsIn) {
        boolean handsOnAll =
                node.operation() instanceof Operation.Transform || node.operation() instanceof Operation.Union;
        return handsOnAll ? rowsIn : stats.count(node, Measure.HANDED_ON) + stats.count(node, Measure.RESULTS);
    }

    /** Each as far as the first worker has come. */
    List<Metrics.Lane> lanes() {
        List<Metrics.Lane> lanes = new ArrayList<>();
        for (SourceRecord source : gauges.sequencer.catalog().sources()) {
            SourceOperator operator = gauges.stages.source(source.index());
            // The catalog knows of a lane before any worker does.
            for (int i = 0; operator != null && i < operator.lanes().count(); i++) {
                LaneRecord lane = source.lanes().get(i);
                long mark = operator.lanes().watermarkOf(i);
                String label = gauges.sequencer.labelOf(source, lane);
                boolean idle = operator.lanes().isIdle(i);
                lanes.add(new LaneReading(
                        source.name(), lane.name(), label, mark == Nanos.END, idle, instant(mark), lag(mark)));
            }
        }
        return List.copyOf(lanes);
    }

    /** The values next to the two ends are no times either: they stand for an input that has woken, or is idle for good. */
    static Optional<Instant> instant(long nanos) {
        return nanos <= Nanos.BEGINNING + 1 || nanos >= Nanos.END - 1
                ? Optional.empty()
                : Optional.of(Instant.EPOCH.plusNanos(nanos));
    }

    private Optional<Duration> lag(long watermark) {
        return instant(watermark).flatMap(mark -> instant(clockNanos).map(now -> Duration.between(mark, now)));
    }

    private record StepReading(
            String name,
            String kind,
            long rowsIn,
            long rowsOut,
            long late,
            long partlyLate,
            long rejected,
            long stateBytes,
            long slots,
            Optional<Instant> watermark,
            Optional<Duration> watermarkLag)
            implements Metrics.Step {}

    private record LaneReading(
            String source,
            String name,
            String label,
            boolean ended,
            boolean idle,
            Optional<Instant> watermark,
            Optional<Duration> watermarkLag)
            implements Metrics.Lane {}
}
