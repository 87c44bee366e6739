package io.millrace.internal.metrics;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Diagnostic.Kind;
import io.millrace.diagnostic.HealthCheck;
import io.millrace.diagnostic.Message;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.sink.SinkOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Finds what is wrong with a run at the moment. Any thread may call it, and it waits for none of the run's work. */
public final class ActiveDiagnostics {
    private final Stages stages;
    private final List<HealthCheck> checks = new CopyOnWriteArrayList<>();

    ActiveDiagnostics(Stages stages) {
        this.stages = stages;
        for (SinkOperator<?> operator : stages.sinks()) {
            add(new BlockedSinkDetector(operator));
            if (operator.sink() instanceof HealthCheck check) {
                add(check);
            }
        }
    }

    public void add(HealthCheck check) {
        checks.add(check);
    }

    public List<Diagnostic> find(RunStatus.Phase phase) {
        if (phase.isOver()) {
            return List.of();
        }
        List<Diagnostic> found = new ArrayList<>();
        checks.forEach(check -> check.check().ifPresent(found::add));
        if (found.stream().anyMatch(diagnostic -> diagnostic.kind() == Kind.OUTPUT_BLOCKED)) {
            // A blocked output holds the inputs up, so they are not to blame.
            found.removeIf(diagnostic -> diagnostic.kind() == Kind.INPUT_STALLED);
        } else if (phase == RunStatus.Phase.RUNNING) {
            for (String source : silentSources()) {
                if (found.stream()
                        .noneMatch(other -> other.kind() == Kind.INPUT_STALLED
                                && other.subject().equals(source))) {
                    Message message = Message.of("The source '{}' has not sent a row yet.", source);
                    found.add(Diagnostic.of(Kind.AWAITING_INPUT, source, message));
                }
            }
        }
        return List.copyOf(found);
    }

    /** The sources that have never had a row, and may yet have one. */
    private List<String> silentSources() {
        return stages.counters(Counter.Measure.ROWS)
                .filter(counter -> counter.get() == 0)
                .map(counter -> counter.node().name())
                .filter(name -> !stages.start().catalog().source(name).isEnded())
                .toList();
    }
}
