package io.millrace.internal.metrics;

import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.transform.ZeroDivisionCounter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The warning, at the end of a run, of the rows that its results leave out or have no value for. */
public final class FinalWarnings {
    private FinalWarnings() {}

    public static void warn(List<Counter> counters, Consumer<String> warnings) {
        warn(
                counters,
                Counter.Measure.TOO_FAR_AHEAD,
                "A source sets aside rows that are dated too far ahead of the clock: check the feed's clock and its unit"
                        + " of time, or raise maxAhead (--max-ahead).",
                warnings);
        warn(counters, Counter.Measure.LATE, "A larger out-of-order bound takes such rows in.", warnings);
        ZeroDivisionCounter.warn(counters, warnings);
    }

    private static void warn(
            List<Counter> counters, Counter.Measure measure, String advice, Consumer<String> warnings) {
        Map<String, Long> byName = counters.stream()
                .filter(counter -> counter.measure() == measure && counter.get() > 0)
                .collect(Collectors.groupingBy(
                        counter -> counter.node().name(), TreeMap::new, Collectors.summingLong(Counter::get)));
        byName.forEach((name, rows) -> warnings.accept(rows + (rows == 1 ? " row was" : " rows were") + " late for '"
                + name + "' and left out of its results. " + advice));
    }
}
