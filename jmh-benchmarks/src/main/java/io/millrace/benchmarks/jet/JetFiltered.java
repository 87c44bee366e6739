package io.millrace.benchmarks.jet;

import java.time.Duration;

/**
 * Tumbling bars of the trades of at least an unscaled size. The source drops the others, and the accumulator multiplies
 * price and size, so neither the filter nor the computed column costs a vertex or a queue.
 */
public record JetFiltered(Duration size, long minSize) implements JetQuery {
    @Override
    public void addTo(Graph graph) {
        JetBars.tumbling(size).addTo(graph.withMinSize(minSize));
    }
}
