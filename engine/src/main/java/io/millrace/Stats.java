package io.millrace;

import io.millrace.internal.operator.Counter;
import io.millrace.internal.plan.Node;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What became of an engine's rows, as counted at one moment, earlier runs on the same directory included. It is immutable, and exact once
 * the engine has drained or stopped.
 *
 * @see Engine#stats
 * @see Metrics#setAside
 */
public final class Stats {
    private final Map<Counter.Measure, Map<Node, Long>> counts;

    Stats(List<Counter> counters) {
        counts = counters.stream()
                .collect(Collectors.groupingBy(
                        Counter::measure, Collectors.groupingBy(Counter::node, Collectors.summingLong(Counter::get))));
    }

    /** The rows that the sources gave. */
    public long rows() {
        return total(Counter.Measure.ROWS);
    }

    /** The pieces of input that could not be read as rows. */
    public long rejected() {
        return total(Counter.Measure.REJECTED);
    }

    /** The rows that filters dropped, summed over all filters. */
    public long filtered() {
        return total(Counter.Measure.FILTERED);
    }

    /** The rows that were set aside as late, summed over all operators. */
    public long late() {
        return total(Counter.Measure.LATE) + total(Counter.Measure.TOO_FAR_AHEAD);
    }

    /** The rows that some of their sliding windows had closed to, and others took. */
    public long partlyLate() {
        return total(Counter.Measure.PARTLY_LATE);
    }

    /**
     * The results of the sink of this name.
     *
     * @throws IllegalArgumentException if there is no such sink
     */
    public long results(String sink) {
        Map<String, Long> bySink = resultsBySink();
        Long results = bySink.get(sink);
        if (results == null) {
            throw new IllegalArgumentException(
                    "There is no sink '" + sink + "'. The sinks are " + bySink.keySet() + ".");
        }
        return results;
    }

    long count(Node node, Counter.Measure measure) {
        return of(measure).getOrDefault(node, 0L);
    }

    private Map<String, Long> resultsBySink() {
        Map<String, Long> bySink = new TreeMap<>();
        of(Counter.Measure.RESULTS).forEach((sink, results) -> bySink.put(sink.name(), results));
        return bySink;
    }

    private Map<Node, Long> of(Counter.Measure measure) {
        return counts.getOrDefault(measure, Map.of());
    }

    private long total(Counter.Measure measure) {
        return of(measure).values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public String toString() {
        return rows() + " rows, " + rejected() + " rejected, " + filtered() + " filtered, " + late() + " late, "
                + partlyLate() + " partly late, results " + resultsBySink();
    }
}
