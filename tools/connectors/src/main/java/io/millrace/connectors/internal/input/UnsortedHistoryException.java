package io.millrace.connectors.internal.input;

/** A pipe has turned out to be history in another order than time. The results so far lack rows. */
public final class UnsortedHistoryException extends LayoutException {
    private static final long serialVersionUID = 1;

    UnsortedHistoryException(String message) {
        super(message);
    }
}
