package io.millrace.internal.metrics;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Diagnostic.Kind;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.Counter.Measure;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The warnings, at the end of a run, of the rows that its results leave out or have no value for. */
public final class FinalWarnings {
    static final Message TOO_FAR_AHEAD = Message.of(
            "A source sets aside rows that are dated too far ahead of the clock: check the feed's clock and its unit of time, or raise {}.",
            Setting.MAX_AHEAD);
    static final Message LATE = Message.of("A larger {} takes such rows in.", Setting.OUT_OF_ORDER);

    private FinalWarnings() {}

    public static void warn(Stages stages, Consumer<Diagnostic> warnings) {
        warnOfLate(stages.counters(Measure.TOO_FAR_AHEAD), TOO_FAR_AHEAD, warnings);
        warnOfLate(stages.counters(Measure.LATE), LATE, warnings);
        long rows =
                stages.counters(Measure.DIVIDED_BY_ZERO).mapToLong(Counter::get).sum();
        if (rows > 0) {
            String advice = "Divide by NULLIF(divisor, 0) where null is what you want.";
            String subject = rows == 1 ? "1 row" : rows + " rows";
            Message message = Message.of("{} had a division by zero, which gave null. {}", subject, advice);
            warnings.accept(new Diagnostic(Kind.DOUBTFUL_RESULTS, "", Map.of("rows", rows), message));
        }
    }

    private static void warnOfLate(Stream<Counter> counters, Message advice, Consumer<Diagnostic> warnings) {
        Map<String, Long> byName = new TreeMap<>();
        counters.filter(counter -> counter.get() > 0)
                .forEach(counter -> byName.merge(counter.node().name(), counter.get(), Long::sum));
        byName.forEach((name, rows) -> {
            String subject = rows == 1 ? "1 row was" : rows + " rows were";
            Message message = Message.of("{} late for '{}' and left out of its results. {}", subject, name, advice);
            warnings.accept(new Diagnostic(Kind.LATE_ROWS, name, Map.of("rows", rows), message));
        });
    }
}
