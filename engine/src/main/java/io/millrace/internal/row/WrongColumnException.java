package io.millrace.internal.row;

/** A function has used a handle or a setter that can suit no row of its flow, whatever the values. */
public final class WrongColumnException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public WrongColumnException(String message) {
        super(message);
    }
}
