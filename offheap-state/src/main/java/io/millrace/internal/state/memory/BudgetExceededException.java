package io.millrace.internal.state.memory;

/** An allocation would have passed the memory budget. */
public final class BudgetExceededException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String tag;

    BudgetExceededException(String tag, String message) {
        super(message);
        this.tag = tag;
    }

    /** The tag of the account that asked for the memory. */
    public String tag() {
        return tag;
    }
}
