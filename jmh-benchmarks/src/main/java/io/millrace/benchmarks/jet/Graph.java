package io.millrace.benchmarks.jet;

import com.hazelcast.function.BiConsumerEx;
import com.hazelcast.function.SupplierEx;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.jet.core.Edge;
import com.hazelcast.jet.core.Partitioner;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.Vertex;
import io.millrace.benchmarks.rig.Checksum;

/** A chain of vertices that starts at the trades. Every edge is local, so nothing is serialized. */
public final class Graph {
    private final DAG dag = new DAG();
    private final int threads;
    private final Vertex source;
    private Vertex last;

    Graph(int threads) {
        this.threads = threads;
        source = dag.newVertex("trades", () -> new TradeSource(0)).localParallelism(threads);
        last = source;
    }

    /** Has the source drop the trades of less than this unscaled size. */
    Graph withMinSize(long minSize) {
        source.updateMetaSupplier(unfiltered -> ProcessorMetaSupplier.of(() -> new TradeSource(minSize)));
        return this;
    }

    /** Shares the trades by key among a processor for each thread. A lone processor needs no partitioner. */
    Graph byKey(SupplierEx<Processor> processors) {
        Edge edge = append("by-key", processors, threads);
        dag.edge(threads == 1 ? edge : edge.partitioned(Trade::key, Partitioner.HASH_CODE));
        return this;
    }

    /** Sends everything to one processor. */
    Graph gather(SupplierEx<Processor> processor) {
        dag.edge(append("gather", processor, 1));
        return this;
    }

    /** Gives each of the last vertex's processors a sink of its own. */
    <T> void consume(BiConsumerEx<T, Checksum> fields) {
        dag.edge(append("sink", () -> new ChecksumSink<>(fields), last.getLocalParallelism())
                .isolated());
    }

    DAG dag() {
        return dag;
    }

    private Edge append(String name, SupplierEx<Processor> processors, int parallelism) {
        Vertex previous = last;
        last = dag.newVertex(name, processors).localParallelism(parallelism);
        return Edge.between(previous, last);
    }
}
