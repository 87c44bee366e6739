package io.millrace;

import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.runtime.WatchedDisk;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Makes the job that a pipeline may have been before it grew, for tests in other packages. */
public final class EarlierJobs {
    private EarlierJobs() {}

    /** Removes some sinks, and the steps that only they need. */
    public static void removeSinks(Pipeline pipeline, Predicate<String> isRemoved) {
        Plan plan = pipeline.plan();
        List<Node> ends = plan.nodes().stream()
                .filter(node -> node.role() == Node.Role.SOURCE
                        || (node.role() == Node.Role.SINK && !isRemoved.test(node.name())))
                .toList();
        plan.nodes().retainAll(plan.upstreamOf(ends).nodes());
    }

    /** Forces no file. */
    public static EngineBuilder in(Path directory, EngineBuilder builder) {
        return builder.directory(directory).disk(WatchedDisk.UNFORCED).diskReserveBytes(0);
    }
}
