package io.millrace.internal.plan;

import io.millrace.internal.row.RowLayout;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One step of a plan. Nodes are equal only to themselves. */
public final class Node {
    private final String name;
    private final Operation operation;
    private final List<Node> inputs;
    private final RowLayout layout;
    private final Traits traits;
    private final Placement placement;

    Node(String name, Operation operation, List<Node> inputs, Schema schema, Traits traits) {
        this.name = name;
        this.operation = operation;
        this.inputs = List.copyOf(inputs);
        this.layout = new RowLayout(schema);
        this.traits = traits;
        this.placement = place(operation, inputs);
    }

    private static Placement place(Operation operation, List<Node> inputs) {
        boolean replicated = inputs.stream().allMatch(input -> input.placement == Placement.REPLICATED);
        if (operation instanceof Operation.Read || operation instanceof Operation.Union) {
            return replicated ? Placement.REPLICATED : Placement.GLOBAL;
        }
        Node input = inputs.get(0);
        if (operation instanceof Operation.Keyed keyed) {
            boolean sameKey = !keyed.seesAllKeys()
                    && inputs.size() == 1
                    && input.placement == Placement.PARTITIONED
                    && input.traits.key().equals(keyed.key());
            boolean splits = !keyed.key().isEmpty() && !keyed.needsOneThread();
            return splits && (replicated || sameKey) ? Placement.PARTITIONED : Placement.GLOBAL;
        }
        return operation.isRowByRow() ? input.placement : Placement.GLOBAL;
    }

    /**
     * Whether its rows leave in the order in which they reached the first keyed operator. Ties in an operator after it are then broken
     * alike on the workers, which go by that order, and on the collector, which goes by the order in which it gets the rows.
     */
    public boolean keepsArrivalOrder() {
        boolean keeps = operation instanceof Operation.Keyed keyed
                ? !keyed.waitsForWatermark() && keyed.watermarkEffect(this) == WatermarkEffect.NONE
                : operation.isRowByRow();
        return placement == Placement.REPLICATED || (keeps && input().keepsArrivalOrder());
    }

    /** Names the node in messages. It is unique among the plan's sources, among its sinks, and among the rest. */
    public String name() {
        return name;
    }

    public Operation operation() {
        return operation;
    }

    public List<Node> inputs() {
        return inputs;
    }

    /** The only input, or the first. */
    public Node input() {
        return inputs.get(0);
    }

    /** Whether it is a source, a stateful operator or a sink, which are what a checkpoint knows of a job. */
    public boolean isPart() {
        return operation.identity() != null;
    }

    /** The nearest {@linkplain #isPart part} at or before this node. */
    public Node nearestPart() {
        return isPart() ? this : input().nearestPart();
    }

    /** The nearest part before each input. */
    public List<Node> inputParts() {
        return inputs.stream().map(Node::nearestPart).toList();
    }

    /** The steps from the {@linkplain #nearestPart nearest part} up to this node, in the order in which rows pass them. */
    public List<Node> statelessSteps() {
        return isPart()
                ? List.of()
                : Stream.concat(input().statelessSteps().stream(), Stream.of(this))
                        .toList();
    }

    /** The form of the rows that it gives. */
    public RowLayout layout() {
        return layout;
    }

    public Schema schema() {
        return layout.schema();
    }

    public Traits traits() {
        return traits;
    }

    public Placement placement() {
        return placement;
    }

    public Role role() {
        return Role.of(operation);
    }

    /** The node's role and name, as in {@code operator 'bars'}. Checkpoints file its state under this text, so it must not change. */
    @Override
    public String toString() {
        return role().quote(name);
    }

    /** What {@link #toString} gives for the source of this name. */
    public static String nameOfSource(String name) {
        return Role.SOURCE.quote(name);
    }

    /** The groups within which names are unique. */
    public enum Role {
        SOURCE,
        OPERATOR,
        SINK;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String quote(String name) {
            return word() + " '" + name + "'";
        }

        /** The name in what {@link #quote} gave. */
        public static String unquote(String quoted) {
            return quoted.substring(quoted.indexOf('\'') + 1, quoted.length() - 1);
        }

        static Role of(Operation operation) {
            if (operation instanceof Operation.Read) {
                return SOURCE;
            }
            return operation instanceof Operation.Write || operation instanceof Operation.WriteRejects
                    ? SINK
                    : OPERATOR;
        }
    }
}
