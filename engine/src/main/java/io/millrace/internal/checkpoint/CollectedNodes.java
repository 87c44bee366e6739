package io.millrace.internal.checkpoint;

import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Placement;
import io.millrace.internal.plan.Plan;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says which nodes of a plan run on the collector. An operator whose stored state was made there stays there, with all that follow
 * it, even if the plan would now put it on the workers: that state numbers its rows in the collector's way, and ties go by those numbers.
 */
public record CollectedNodes(Set<Node> nodes) {
    /** {@code stored} is the checkpoint that the run goes on from, if there is one. */
    public static CollectedNodes of(Plan plan, @Nullable Manifest stored) {
        return after(plan, JobIdentity.storedIn(plan, stored));
    }

    static CollectedNodes after(Plan plan, JobIdentity stored) {
        Map<String, Identity> parts = stored.parts();
        Set<Node> nodes = new HashSet<>();
        for (Node node : plan.nodes()) {
            Identity was = parts.get(node.toString());
            boolean stays = node.operation() instanceof Operation.Keyed
                    && node.input().placement() == Placement.PARTITIONED
                    && was != null
                    && !JobIdentity.isPartitioned(was);
            if (stays
                    || node.placement() == Placement.GLOBAL
                    || node.inputs().stream().anyMatch(nodes::contains)) {
                nodes.add(node);
            }
        }
        return new CollectedNodes(nodes);
    }

    /** Whether an edge leads from the workers to the collector. */
    public boolean isCrossing(Plan.Edge edge) {
        return !nodes.contains(edge.from()) && nodes.contains(edge.to());
    }
}
