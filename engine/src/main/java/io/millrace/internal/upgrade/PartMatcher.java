package io.millrace.internal.upgrade;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Lineage;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Finds the stored part that each part of a plan stands in place of. Mostly it is the one of the same name. But a generated name, such as
 * {@code union-2}, changes when other steps come or go, so the way back from each sink is tried first.
 */
final class PartMatcher {
    private final Plan plan;
    private final Map<String, Identity> running;
    private final Map<String, Identity> stored;

    private PartMatcher(Plan plan, JobIdentity running, JobIdentity stored) {
        this.plan = plan;
        this.running = running.parts();
        this.stored = stored.parts();
    }

    /** The stored name of each part that has one, as in {@code operator 'bars'}. */
    static Map<Node, String> match(Plan plan, JobIdentity running, JobIdentity stored) {
        PartMatcher matcher = new PartMatcher(plan, running, stored);
        Map<Node, String> matches = new HashMap<>();
        // A sink that goes on has the first claim on what feeds it.
        List<Node> sinks = plan.nodes().stream()
                .filter(node -> node.role() == Node.Role.SINK)
                .sorted(Comparator.comparing(matcher::hasMoved))
                .toList();
        for (Node sink : sinks) {
            Map<Node, String> trial = new HashMap<>(matches);
            if (matcher.pairs(sink, sink.toString(), trial)) {
                matches.putAll(trial);
            }
        }
        for (Node node : plan.nodes()) {
            String name = node.toString();
            if (node.isPart() && stored.parts().containsKey(name) && !matches.containsValue(name)) {
                matches.putIfAbsent(node, name);
            }
        }
        return matches;
    }

    private boolean hasMoved(Node sink) {
        return !Objects.equals(
                plan.fingerprintOf(sink),
                Lineage.in(stored.get(sink.toString()))
                        .map(Lineage::fingerprint)
                        .orElse(null));
    }

    /** Adds a pair, and pairs what is before the two. It returns false if they are not of one shape. */
    private boolean pairs(Node node, String name, Map<Node, String> matches) {
        if (matches.containsKey(node) || matches.containsValue(name)) {
            return name.equals(matches.get(node));
        }
        Identity was = stored.get(name);
        Identity is = requireNonNull(running.get(node.toString()));
        if (was == null
                || !mayHaveBeen(node, name)
                || !was.child("operation").kind().equals(is.child("operation").kind())) {
            return false;
        }
        List<Identity> inputs = was.list("inputs", Identity.class);
        matches.put(node, name);
        return inputs.size() == node.inputs().size()
                && IntStream.range(0, inputs.size())
                        .allMatch(i -> pairs(node.inputParts().get(i), partOf(inputs.get(i)), matches));
    }

    /** A name that the user chose is believed, unless it has plainly taken the place of another. */
    private boolean mayHaveBeen(Node node, String name) {
        boolean isRenamed =
                node.role() == Node.Role.OPERATOR && !stored.containsKey(node.toString()) && !running.containsKey(name);
        return node.toString().equals(name) || plan.hasGeneratedName(node) || isRenamed;
    }

    /** The name of the part that a stored input comes from. */
    private static String partOf(Identity input) {
        Map<String, Object> values = input.properties();
        return values.containsKey("of")
                ? partOf(input.child("of"))
                : values.get("role") + " '" + values.get("name") + "'";
    }

    /** A part's identity, with its inputs under their stored names. Each of those must have one. */
    static Identity withStoredInputs(Node node, Identity part, Map<Node, String> matches) {
        List<Identity> inputs = part.list("inputs", Identity.class);
        return part.with(
                "inputs",
                IntStream.range(0, inputs.size())
                        .mapToObj(i -> {
                            String name = Node.Role.unquote(
                                    requireNonNull(matches.get(node.inputParts().get(i))));
                            return inputs.get(i).map((property, value) -> property.equals("name") ? name : value);
                        })
                        .toList());
    }
}
