package io.millrace.internal.metrics;

import io.millrace.diagnostic.Message;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.operator.SetAsideLog;
import io.millrace.internal.plan.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rows of one source that were set aside for one reason. */
public record SetAsideRows(String source, String reason, long rows, List<String> sample) {
    /** Sums each step's count over the workers, and then takes the greatest of the steps that have the same source and reason. */
    public static List<SetAsideRows> of(Stages stages) {
        Map<String, SetAsideRows> byStep = new LinkedHashMap<>();
        stages.contexts().stream()
                .flatMap(stage -> stage.setAsideLogs().stream())
                .filter(log -> log.rows().get() > 0)
                .forEach(log -> byStep.merge(log.rows().key(), of(log), SetAsideRows::plus));
        Map<List<String>, SetAsideRows> bySource = new LinkedHashMap<>();
        for (SetAsideRows step : byStep.values()) {
            bySource.merge(
                    List.of(step.source, step.reason), step, (one, other) -> one.rows >= other.rows ? one : other);
        }
        return List.copyOf(bySource.values());
    }

    private static SetAsideRows of(SetAsideLog log) {
        String source = String.join(", ", sourcesOf(log.input()));
        return new SetAsideRows(source, log.reason(), log.rows().get(), log.sample());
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

    private SetAsideRows plus(SetAsideRows other) {
        List<String> both = Stream.concat(sample.stream(), other.sample.stream())
                .limit(SetAsideLog.SAMPLE_ROWS)
                .toList();
        return new SetAsideRows(source, reason, rows + other.rows, both);
    }

    public Message advice() {
        return adviceFor(reason);
    }

    static Message adviceFor(String reason) {
        return switch (reason) {
            case SetAsideLog.UNREADABLE -> Message.of("Mend the input, or the types of its columns.");
            case "too_far_ahead" -> FinalWarnings.TOO_FAR_AHEAD;
            case "unknown_id", "unknown_level" ->
                Message.of(
                        "They change what was never added, or is gone. Check that the input starts early enough and has no gap.");
            case "unknown_action", "unknown_side" ->
                Message.of("The order book does not know their spelling. Give it that, or filter them out.");
            case "bad_price", "bad_size" ->
                Message.of(
                        "An order book needs a price, and a size that is not negative. Mend them, or filter them out.");
            case "out_of_range" ->
                Message.of("Their windows would lie beyond the years 1677 to 2262: check the unit of time.");
            default -> FinalWarnings.LATE;
        };
    }
}
