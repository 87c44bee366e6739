package io.millrace.internal.aggregate.fold;

/** An aggregate's exact result does not fit its column. The message names the column and says what to do. */
public final class OverflowException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public OverflowException(String message) {
        super(message);
    }
}
