package io.millrace.connectors.input;

import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/** A pipe turned out to hold old rows that are not sorted by time, so that some came too late. The results so far lack those rows. */
public final class UnsortedHistoryException extends LayoutException {
    private static final long serialVersionUID = 1;

    /** Makes one, with a message as {@link Message#of} takes it. */
    public UnsortedHistoryException(String template, @Nullable Object... arguments) {
        super(template, arguments);
    }
}
