package io.millrace.internal.metrics;

import io.millrace.internal.dispatch.Dispatcher;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.NodeGauge;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.source.SourceOperator;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.sequencer.BackpressureTimer;
import io.millrace.internal.sequencer.RingPublisher;
import io.millrace.internal.stage.LatencyLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What can be read of a run from outside. Any thread may read it at any time, also after the run has failed or stopped. It
 * waits for none of the run's work, and reads no memory that could have been freed.
 */
public final class Gauges {
    private final List<Node> nodes;
    private final Set<Node> sentWatermarks;
    private final int ringEntries;
    private final long budgetBytes;
    private final Stages stages;
    private final Dispatcher dispatch;
    private final BackpressureTimer backpressure;
    private final LongSupplier clock;
    private volatile @Nullable CheckpointGauge checkpoints;

    /** A lane, as far as the first worker has come. */
    public record Lane(String source, String name, long watermark, boolean idle) {}

    public Gauges(
            Plan plan, Stages stages, RingPublisher publisher, int ringEntries, long budgetBytes, LongSupplier clock) {
        this.nodes = List.copyOf(plan.nodes());
        this.sentWatermarks = nodes.stream().filter(plan::needsWatermarks).collect(Collectors.toSet());
        this.ringEntries = ringEntries;
        this.budgetBytes = budgetBytes;
        this.stages = stages;
        this.dispatch = publisher.dispatch();
        this.backpressure = publisher.backpressure();
        this.clock = clock;
    }

    /** Takes a log that has its first checkpoint. */
    public void show(CheckpointGauge log) {
        checkpoints = log;
    }

    public List<Node> nodes() {
        return nodes;
    }

    public List<Counter> counters() {
        return stages.counters();
    }

    /** What the next entry would be stamped with; in a replay, the clock of the entry in hand. */
    public long clockNanos() {
        long reached = Math.max(
                stages.start().clockNanos(), stages.workerContexts().get(0).clockNanos());
        return Math.max(reached, clock.getAsLong());
    }

    /** The least over the workers, if the node keeps one. Several workers send none where nothing would act on it. */
    public OptionalLong watermark(Node node) {
        return sentWatermarks.contains(node)
                ? parts(node).flatMapToLong(part -> part.watermark().stream()).min()
                : OptionalLong.empty();
    }

    public long stateBytes(Node node) {
        return parts(node).mapToLong(NodeGauge::stateBytes).sum();
    }

    public long slots(Node node) {
        return stages.isClosed() ? 0 : parts(node).mapToLong(NodeGauge::slots).sum();
    }

    private Stream<NodeGauge> parts(Node node) {
        return stages.contexts().stream().flatMap(stage -> stage.gauge(node).stream());
    }

    public List<Lane> lanes() {
        List<Lane> lanes = new ArrayList<>();
        for (SourceRecord source : stages.start().catalog().sources()) {
            SourceOperator operator = stages.source(source.index());
            // The catalog knows of a lane before any worker does.
            for (int i = 0; operator != null && i < operator.lanes().count(); i++) {
                lanes.add(new Lane(
                        source.name(),
                        source.lanes().get(i).name(),
                        operator.lanes().watermarkOf(i),
                        operator.lanes().isIdle(i)));
            }
        }
        return lanes;
    }

    /** By worker. */
    public long[] ownedRows() {
        return stages.workerContexts().stream().mapToLong(Stage::ownedRows).toArray();
    }

    public int ringCapacity() {
        return dispatch.runsOnCaller() ? 0 : ringEntries;
    }

    public int ringFilled() {
        return dispatch.filled();
    }

    public long heldBackNanos() {
        return backpressure.nanos();
    }

    public Optional<CheckpointGauge> checkpoints() {
        return Optional.ofNullable(checkpoints);
    }

    public LatencyLog latency() {
        return stages.latency();
    }

    public long stateBytes() {
        return stages.stateBytes();
    }

    public long budgetBytes() {
        return budgetBytes;
    }
}
