package io.millrace.error;

import io.millrace.diagnostic.Message;

/** State reached its memory budget. The same job goes on from its journal when it is given more. */
public final class MemoryBudgetException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final String operator;
    private final long budgetBytes;

    /** Makes one for the operator that asked for more. The engine does, and so may a test. */
    public MemoryBudgetException(String message, String operator, long budgetBytes, Throwable cause) {
        this(Message.text(message), operator, budgetBytes, cause);
    }

    /** Makes one whose message advises settings. */
    public MemoryBudgetException(Message message, String operator, long budgetBytes, Throwable cause) {
        super(message, cause);
        this.operator = operator;
        this.budgetBytes = budgetBytes;
    }

    /** The name of the operator that asked for more. */
    public String operator() {
        return operator;
    }

    /** The budget that was reached. */
    public long budgetBytes() {
        return budgetBytes;
    }
}
