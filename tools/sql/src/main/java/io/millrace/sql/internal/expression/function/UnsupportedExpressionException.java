package io.millrace.sql.internal.expression.function;

import org.apache.calcite.rex.RexNode;

/** An expression that cannot be evaluated. The message gives the nearest thing that can. */
public final class UnsupportedExpressionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient RexNode node;

    public UnsupportedExpressionException(RexNode node, String problem) {
        super(problem);
        this.node = node;
    }

    /** The part of the expression that is at fault. */
    public RexNode node() {
        return node;
    }
}
