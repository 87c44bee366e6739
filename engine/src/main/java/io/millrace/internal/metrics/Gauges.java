package io.millrace.internal.metrics;

import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.NodeGauge;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.sequencer.Sequencer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What can be read of a run from outside. Any thread may read it at any time, also after the run has failed or stopped. It
 * waits for none of the run's work, and reads no memory that could have been freed.
 */
public final class Gauges {
    public final List<Node> nodes;
    public final Stages stages;
    public final Sequencer sequencer;
    public final RunStatus status;
    public final ActiveDiagnostics diagnostics;
    public final long budgetBytes;
    private final Set<Node> sentWatermarks;
    private volatile @Nullable CheckpointGauge checkpoints;
    private volatile @Nullable BackupGauge backup;

    public Gauges(Plan plan, Stages stages, Sequencer sequencer, RunStatus status, long budgetBytes) {
        this.nodes = List.copyOf(plan.nodes());
        this.sentWatermarks = nodes.stream().filter(plan::needsWatermarks).collect(Collectors.toSet());
        this.stages = stages;
        this.sequencer = sequencer;
        this.status = status;
        this.budgetBytes = budgetBytes;
        this.diagnostics = new ActiveDiagnostics(stages);
    }

    /** Takes a gauge that has its first checkpoint. */
    public void show(CheckpointGauge gauge) {
        checkpoints = gauge;
    }

    public void show(BackupGauge gauge) {
        backup = gauge;
        diagnostics.add(gauge);
    }

    public Optional<BackupGauge> backup() {
        return Optional.ofNullable(backup);
    }

    public Optional<CheckpointGauge> checkpoints() {
        return Optional.ofNullable(checkpoints);
    }

    /** What the next entry would be stamped with; in a replay, the clock of the entry in hand. */
    public long clockNanos() {
        long reached = Math.max(
                stages.start().clockNanos(), stages.workerContexts().get(0).clockNanos());
        return Math.max(reached, sequencer.readClock());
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

    /** The rows that the sources have given, in this run and earlier ones. */
    public long rows() {
        return stages.counters(Counter.Measure.ROWS).mapToLong(Counter::get).sum();
    }
}
