package io.millrace.internal.operator;

import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.row.Row;

/** Wraps an exception with the plan node in which it was thrown. It passes unchanged through the operators before that node. */
public final class OperatorFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** In place of a step. */
    static final long NO_STEP = -1;

    private final String name;
    private final boolean inSink;

    /** The step of the row on which it arose, if that is known. Each {@link Fork} that it leaves counts it anew. */
    long step = NO_STEP;

    private OperatorFailure(String name, boolean inSink, String where, Throwable cause) {
        super(where, cause);
        this.name = name;
        this.inSink = inSink;
    }

    /** An operator's memory is tagged with its name. */
    public static OperatorFailure restoring(BudgetExceededException cause) {
        return new OperatorFailure(cause.tag(), false, "restoring of operator '" + cause.tag() + "'", cause);
    }

    public static OperatorFailure in(Node node, Throwable cause) {
        return in(node, "", cause);
    }

    /** Adds words on where in the node it was, such as the key. */
    public static OperatorFailure in(Node node, String where, Throwable cause) {
        boolean inSink =
                node.operation() instanceof Operation.Write || node.operation() instanceof Operation.WriteRejects;
        return cause instanceof OperatorFailure known
                ? known
                : new OperatorFailure(node.name(), inSink, node + where, cause);
    }

    /** Runs an action, and reports what it throws as a failure of a node. */
    public static void blame(Node node, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            throw in(node, e);
        }
    }

    /** The failure of a filter or mapper that threw on the row in view. */
    public static OperatorFailure onRow(Node node, Row view, long step, Throwable cause) {
        OperatorFailure failure = in(node, " on the row " + view, cause);
        failure.step = step;
        return failure;
    }

    public boolean isInSink() {
        return inSink;
    }

    /** The node's name. */
    public String name() {
        return name;
    }
}
