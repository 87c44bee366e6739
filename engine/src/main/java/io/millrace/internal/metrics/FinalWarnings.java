package io.millrace.internal.metrics;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Diagnostic.Kind;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.Counter.Measure;
import io.millrace.internal.operator.SetAsideLog;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The warnings, at the end of a run, of the rows that its results leave out or have no value for. */
public final class FinalWarnings {
    static final Message TOO_FAR_AHEAD = Message.of(
            "A source sets aside rows that are dated too far ahead of the clock: check the feed's clock and its unit of time, or raise {}.",
            Setting.MAX_AHEAD);
    static final Message LATE = Message.of("A larger {} takes such rows in.", Setting.OUT_OF_ORDER);

    /** Rows that are set aside for any other reason are among a step's late rows, and yet need other advice. */
    private static final Set<String> USUAL_REASONS = Set.of("late", "too_far_ahead", SetAsideLog.UNREADABLE);

    private FinalWarnings() {}

    public static void warn(Stages stages, Consumer<Diagnostic> warnings) {
        warnOfLate(byStep(stages.counters(Measure.TOO_FAR_AHEAD)), TOO_FAR_AHEAD, warnings);
        Map<String, Long> late = byStep(stages.counters(Measure.LATE));
        stages.contexts().stream()
                .flatMap(stage -> stage.setAsideLogs().stream())
                .filter(log -> !USUAL_REASONS.contains(log.reason()))
                .collect(Collectors.groupingBy(
                        SetAsideLog::reason, TreeMap::new, Collectors.mapping(SetAsideLog::rows, Collectors.toList())))
                .forEach((reason, counters) -> byStep(counters.stream()).forEach((name, rows) -> {
                    late.merge(name, -rows, Long::sum);
                    warn(
                            name,
                            rows,
                            "set aside by '" + name + "' as " + reason,
                            SetAsideRows.adviceFor(reason),
                            warnings);
                }));
        late.values().removeIf(rows -> rows <= 0);
        warnOfLate(late, LATE, warnings);
        long rows =
                stages.counters(Measure.DIVIDED_BY_ZERO).mapToLong(Counter::get).sum();
        if (rows > 0) {
            String advice = "Divide by NULLIF(divisor, 0) where null is what you want.";
            String subject = rows == 1 ? "1 row" : rows + " rows";
            Message message = Message.of("{} had a division by zero, which gave null. {}", subject, advice);
            warnings.accept(new Diagnostic(Kind.DOUBTFUL_RESULTS, "", Map.of("rows", rows), message));
        }
    }

    private static Map<String, Long> byStep(Stream<Counter> counters) {
        return counters.filter(counter -> counter.get() > 0)
                .collect(Collectors.groupingBy(
                        counter -> counter.node().name(), TreeMap::new, Collectors.summingLong(Counter::get)));
    }

    private static void warnOfLate(Map<String, Long> byStep, Message advice, Consumer<Diagnostic> warnings) {
        byStep.forEach((name, rows) -> warn(name, rows, "late for '" + name + "'", advice, warnings));
    }

    private static void warn(String step, long rows, String fate, Message advice, Consumer<Diagnostic> warnings) {
        String subject = rows == 1 ? "1 row was" : rows + " rows were";
        Message message = Message.of("{} {} and left out of its results. {}", subject, fate, advice);
        warnings.accept(new Diagnostic(Kind.LATE_ROWS, step, Map.of("rows", rows), message));
    }
}
