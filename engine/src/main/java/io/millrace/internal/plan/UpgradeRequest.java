package io.millrace.internal.plan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A caller's leave for a plan to take over the directory of another job.
 *
 * @param changed the nodes whose code the caller says has changed
 * @param earlier the stored job's plan, if the caller can make it again
 */
public record UpgradeRequest(List<Node> changed, @Nullable Plan earlier) {
    /** Finds the steps by their names, which may also be given as in {@code sink 'bars'}. */
    public static UpgradeRequest of(Plan plan, List<String> names, @Nullable Plan earlier) {
        List<Node> changed = new ArrayList<>();
        for (String name : names) {
            List<Node> found = plan.nodes().stream()
                    .filter(node -> node.name().equals(name) || node.toString().equals(name))
                    .toList();
            if (found.isEmpty()) {
                throw new IllegalArgumentException("The pipeline has no step '" + name
                        + "' whose code could have changed. Its steps are "
                        + plan.nodes().stream().map(Node::name).distinct().toList() + ".");
            }
            changed.addAll(found);
        }
        return new UpgradeRequest(List.copyOf(changed), earlier == null ? null : earlier.copy());
    }

    /** Whether a node was named, or is the copy of a named one through which changes pass. */
    @SuppressWarnings("ReferenceEquality") // Such a copy shares the operation, which other nodes may merely equal.
    public boolean names(Node node) {
        return changed.stream().anyMatch(named -> named.operation() == node.operation());
    }
}
