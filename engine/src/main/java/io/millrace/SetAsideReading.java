package io.millrace;

import io.millrace.diagnostic.Message;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.metrics.FinalWarnings;
import io.millrace.internal.operator.SetAsideLog;
import io.millrace.internal.plan.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rows of one source that were set aside for one reason. */
record SetAsideReading(String source, String reason, long rows, List<String> sample) implements Metrics.SetAside {
    /** Sums each step's count over the workers, and then takes the greatest of the steps that have the same source and reason. */
    static List<Metrics.SetAside> of(Stages stages) {
        Map<String, SetAsideReading> byStep = new LinkedHashMap<>();
        stages.contexts().stream()
                .flatMap(stage -> stage.setAsideLogs().stream())
                .filter(log -> log.rows().get() > 0)
                .forEach(log -> byStep.merge(log.rows().key(), of(log), SetAsideReading::plus));
        Map<List<String>, Metrics.SetAside> bySource = new LinkedHashMap<>();
        byStep.values()
                .forEach(step -> bySource.merge(
                        List.of(step.source, step.reason),
                        step,
                        (one, other) -> one.rows() >= other.rows() ? one : other));
        return List.copyOf(bySource.values());
    }

    private static SetAsideReading of(SetAsideLog log) {
        return new SetAsideReading(
                String.join(", ", sourcesOf(log.input())),
                log.reason(),
                log.rows().get(),
                log.sample());
    }

    private static List<String> sourcesOf(Node node) {
        return node.inputs().isEmpty()
                ? List.of(node.name())
                : node.inputs().stream()
                        .flatMap(input -> sourcesOf(input).stream())
                        .distinct()
                        .sorted()
                        .toList();
    }

    private SetAsideReading plus(SetAsideReading other) {
        List<String> both = Stream.concat(sample.stream(), other.sample.stream())
                .limit(SetAsideLog.SAMPLE_ROWS)
                .toList();
        return new SetAsideReading(source, reason, rows + other.rows, both);
    }

    @Override
    public Message advice() {
        return switch (reason) {
            case SetAsideLog.UNREADABLE -> Message.of("Mend the input, or the types of its columns.");
            case "too_far_ahead" -> FinalWarnings.TOO_FAR_AHEAD;
            case "out_of_range" ->
                Message.of("Their windows would lie beyond the years 1677 to 2262: check the unit of time.");
            default -> FinalWarnings.LATE;
        };
    }
}
