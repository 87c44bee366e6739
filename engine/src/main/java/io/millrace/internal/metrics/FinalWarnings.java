package io.millrace.internal.metrics;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Diagnostic.Kind;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.Counter.Measure;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The warnings, at the end of a run, of the rows that its results leave out or have no value for. */
public final class FinalWarnings {
    static final Message TOO_FAR_AHEAD = Message.of(
            "A source sets aside rows that are dated too far ahead of the clock: check the feed's clock and its unit of time, or raise {}.",
            Setting.MAX_AHEAD);
    static final Message LATE = Message.of("A larger {} takes such rows in.", Setting.OUT_OF_ORDER);

    private FinalWarnings() {}

    public static void warn(List<Counter> counters, Consumer<Diagnostic> warnings) {
        byName(counters, Measure.TOO_FAR_AHEAD)
                .forEach((name, rows) -> warnings.accept(late(name, rows, TOO_FAR_AHEAD)));
        byName(counters, Measure.LATE).forEach((name, rows) -> warnings.accept(late(name, rows, LATE)));
        long rows = byName(counters, Measure.DIVIDED_BY_ZERO).values().stream().reduce(0L, Long::sum);
        if (rows > 0) {
            Message message = Message.of(
                    "{} {} had a division by zero, which gave null. Divide by NULLIF(divisor, 0) where null is what you want.",
                    rows,
                    rows == 1 ? "row" : "rows");
            warnings.accept(new Diagnostic(Kind.DOUBTFUL_RESULTS, "", Map.of("rows", rows), message));
        }
    }

    private static Map<String, Long> byName(List<Counter> counters, Measure measure) {
        return counters.stream()
                .filter(counter -> counter.measure() == measure && counter.get() > 0)
                .collect(Collectors.groupingBy(
                        counter -> counter.node().name(), TreeMap::new, Collectors.summingLong(Counter::get)));
    }

    private static Diagnostic late(String name, long rows, Message advice) {
        Message message = Message.of(
                "{} {} late for '{}' and left out of its results. {}",
                rows,
                rows == 1 ? "row was" : "rows were",
                name,
                advice);
        return new Diagnostic(Kind.LATE_ROWS, name, Map.of("rows", rows), message);
    }
}
