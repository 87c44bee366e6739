package io.millrace.internal.operator.correction;

import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.UpdateRules;
import java.util.List;
import java.util.stream.Stream;

/**
 * Plans the {@linkplain Change changes} of a flow that can update. They are made right after each operator that updates, where it is still
 * known which row replaces which, and then pass through copies of the flow's filters, maps and unions.
 */
public final class ChangePlanner {
    private static final Traits CHANGES = new Traits(List.of(), null, UpdateRules.CHANGES);

    private ChangePlanner() {}

    /** The node that gives another's rows as changes. */
    public static Node changesOf(Plan plan, Node node) {
        return plan.substitute(node, () -> plan(plan, node));
    }

    private static Node plan(Plan plan, Node node) {
        Operation operation = node.operation();
        UpdateRules updates = node.traits().updates();
        if (!updates.any()) {
            return track(plan, node, new RowIdentity(RowIdentity.Match.NEVER, List.of()), Long.MAX_VALUE);
        } else if (operation instanceof GivesChanges) {
            return follow(plan, node, new Operation.Side(Plan.Output.side(CorrectionOperation.CHANGES)), List.of(node));
        } else if (operation instanceof Operation.Sort) {
            return changesOf(plan, node.input());
        } else if (operation.isRowByRow() || operation instanceof Operation.Union) {
            return follow(
                    plan,
                    node,
                    operation,
                    node.inputs().stream().map(input -> changesOf(plan, input)).toList());
        }
        return track(plan, node, identityOf(node), updates.latenessNanos());
    }

    private static RowIdentity identityOf(Node node) {
        List<String> id = node.traits().updates().id();
        if (node.operation() instanceof Operation.Top top) {
            return new RowIdentity(
                    RowIdentity.Match.COLUMNS_AND_TIME,
                    Stream.concat(top.groups().stream(), Stream.of(top.rank())).toList());
        }
        return id.isEmpty()
                ? new RowIdentity(RowIdentity.Match.COLUMNS_AND_TIME, ((Operation.Keyed) node.operation()).key())
                : new RowIdentity(RowIdentity.Match.COLUMNS, id);
    }

    private static Node track(Plan plan, Node node, RowIdentity id, long withinNanos) {
        CorrectionOperation versions = new CorrectionOperation(node.schema(), id, null, withinNanos, false);
        Node tracker =
                plan.add(plan.freeName(node.name() + "-versions"), versions, List.of(node), node.schema(), CHANGES);
        return follow(plan, node, new Operation.Side(Plan.Output.side(CorrectionOperation.CHANGES)), List.of(tracker));
    }

    private static Node follow(Plan plan, Node original, Operation operation, List<Node> inputs) {
        return plan.add(plan.freeName(original.name() + "-changes"), operation, inputs, original.schema(), CHANGES);
    }
}
