package io.millrace;

import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;

/**
 * The results of a window operator. When the windows of several keys close together, their results leave in the order in which each key's
 * first row in that window arrived. For sliding windows, a key's first row is the first since it last had no open window.
 */
public final class WindowResults extends KeyedResults {
    WindowResults(Plan plan, Node node) {
        super(plan, node);
    }

    /** The same results, with keys that close together in ascending order. It costs a sort for each window. */
    public Flow sortedByKey() {
        return then("sort", new Operation.Sort(node.traits().key()), schema(), node.traits());
    }
}
