package io.millrace;

import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Traits;
import io.millrace.row.Schema;
import java.util.Map;
import java.util.TreeSet;

/** The results of a keyed operator. Besides being a flow, it gives the operator's late rows and other side outputs. */
public sealed class KeyedResults extends Flow permits WindowResults {
    KeyedResults(Plan plan, Node node) {
        super(plan, node);
    }

    /** The operator's name, by which checkpoints and {@linkplain Engine#query queries} know it. */
    public final String name() {
        return node.name();
    }

    /** The rows that came too late for the operator, with their own columns and then the text {@code reason}. */
    public final Flow late() {
        return side(Plan.Output.LATE.name());
    }

    /**
     * One of the operator's side outputs, such as a join's {@code late_right} or a pattern's {@code timeouts}.
     *
     * @throws IllegalArgumentException if the operator has none of this name; the message lists those that it has
     */
    public final Flow side(String name) {
        Map<String, Schema> sides = ((Operation.Keyed) node.operation()).sideOutputs();
        Schema schema = sides.get(name);
        if (schema == null) {
            throw new IllegalArgumentException("The " + node + " has no side output '" + name + "'. It has "
                    + (sides.isEmpty() ? "none" : new TreeSet<>(sides.keySet())) + ".");
        }
        return then(name, new Operation.Side(Plan.Output.side(name)), schema, Traits.NONE);
    }
}
