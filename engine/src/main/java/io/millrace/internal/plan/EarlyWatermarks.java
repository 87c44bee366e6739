package io.millrace.internal.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a batch may be given watermarks before its end. It works out, node by node, how a flow can differ
 * between two runs over the same rows, whose watermarks differ but make no row late.
 */
public final class EarlyWatermarks {
    private final Plan plan;
    private final Map<Node, Variation> variations = new HashMap<>();

    /** From the best to the worst. */
    private enum Rows {
        /** There are none, as with late rows. */
        NONE,
        SAME,
        /** The same results of windows, of which those that close together may be in another order. */
        SAME_BUT_FOR_KEY_ORDER,
        DIFFERENT
    }

    /**
     * How a flow can differ.
     *
     * @param releasedBy the last node at which its rows waited for a watermark, or null if they keep pace with the input
     */
    private record Variation(Rows rows, @Nullable Node releasedBy) {
        static final Variation EMPTY = new Variation(Rows.NONE, null);
        static final Variation STEADY = new Variation(Rows.SAME, null);
        static final Variation ANY = new Variation(Rows.DIFFERENT, null);

        boolean isSame() {
            return rows == Rows.NONE || rows == Rows.SAME;
        }

        /** Two flows mix in the same way in every run only if one node sets the pace of both. */
        Variation mixedWith(Variation other) {
            if (rows == Rows.NONE || other.rows == Rows.NONE) {
                return rows == Rows.NONE ? other : this;
            }
            return isSame() && equals(other) ? this : ANY;
        }
    }

    private EarlyWatermarks(Plan plan) {
        this.plan = plan;
        plan.nodes().forEach(node -> variations.put(node, find(node)));
    }

    /** Whether early watermarks of a source let some step free its state, and change nothing that any sink is given. */
    public static boolean suit(Plan plan, Node source) {
        EarlyWatermarks analysis = new EarlyWatermarks(plan);
        Set<Node> reached = new HashSet<>(Set.of(source));
        for (Node node : plan.nodes()) {
            if (node.inputs().stream().anyMatch(reached::contains)) {
                reached.add(node);
            }
        }
        return reached.stream().anyMatch(EarlyWatermarks::freesState)
                && reached.stream().allMatch(analysis::isUnaffected);
    }

    private static boolean freesState(Node node) {
        return node.operation() instanceof Operation.Top
                || (node.operation() instanceof Operation.Keyed keyed && keyed.freesStateAtWatermarks());
    }

    /** One sink may have been given several flows. */
    private boolean isUnaffected(Node node) {
        return !(node.operation() instanceof Operation.Write write)
                || plan.nodes().stream()
                        .filter(other -> write.equals(other.operation()))
                        .map(this::of)
                        .reduce(Variation.EMPTY, Variation::mixedWith)
                        .isSame();
    }

    private Variation of(Node node) {
        return Objects.requireNonNull(variations.get(node));
    }

    private Variation find(Node node) {
        Operation operation = node.operation();
        if (operation.needsClock()) {
            return Variation.ANY;
        } else if (operation instanceof Operation.Read read) {
            return read.time().holdsBatches() ? Variation.STEADY : Variation.ANY;
        } else if (operation instanceof Operation.Union) {
            return node.inputs().stream().map(this::of).reduce(Variation.EMPTY, Variation::mixedWith);
        } else if (operation instanceof Operation.Side side) {
            return ofSide(node, side.output());
        } else if (operation instanceof Operation.Keyed keyed) {
            return ofKeyed(node, keyed);
        } else if (operation instanceof Operation.Top top) {
            return ofTop(node, top);
        }
        Variation input = of(node.input());
        return operation instanceof Operation.Sort && input.rows == Rows.SAME_BUT_FOR_KEY_ORDER
                ? new Variation(Rows.SAME, node)
                : input;
    }

    private Variation ofKeyed(Node node, Operation.Keyed keyed) {
        if (!hasSameInputs(node)) {
            return Variation.ANY;
        }
        return switch (keyed.watermarkEffect(node)) {
            case NONE -> of(node.input()).releasedBy == null ? Variation.STEADY : new Variation(Rows.SAME, node);
            case TIMING -> new Variation(Rows.SAME, node);
            case KEY_ORDER -> new Variation(keyed.key().isEmpty() ? Rows.SAME : Rows.SAME_BUT_FOR_KEY_ORDER, node);
            case RESULTS -> Variation.ANY;
        };
    }

    private boolean hasSameInputs(Node node) {
        return node.inputs().stream().allMatch(input -> of(input).isSame());
    }

    /** A ranking owes nothing to the order of its rows if it can tell any two apart. Groups leave in their order, though. */
    private Variation ofTop(Node node, Operation.Top top) {
        Variation input = of(node.input());
        List<String> key = node.input().traits().key();
        boolean breaksAllTies = (!key.isEmpty() && top.ties().containsAll(key))
                || Set.copyOf(top.ties()).size()
                        == node.input().schema().columns().size();
        boolean undoesOrder = input.rows == Rows.SAME_BUT_FOR_KEY_ORDER
                && breaksAllTies
                && top.groups().isEmpty();
        return input.isSame() || undoesOrder ? new Variation(Rows.SAME, node) : Variation.ANY;
    }

    private Variation ofSide(Node node, Plan.Output output) {
        Node owner = node.input();
        if (of(owner).rows == Rows.DIFFERENT) {
            return Variation.ANY;
        }
        if (owner.operation() instanceof Operation.Read read) {
            return read.time().maxAheadNanos() == TimeRules.UNSET ? Variation.EMPTY : Variation.STEADY;
        }
        return switch (((Operation.Keyed) owner.operation()).contentOf(output)) {
            case LATE_ROWS -> Variation.EMPTY;
            case INPUT_ROWS -> of(owner.input());
            case RESULTS -> new Variation(Rows.SAME, node);
        };
    }
}
