package io.millrace.connectors.internal.stream;

import io.millrace.connectors.internal.ExplainedIOException;
import io.millrace.diagnostic.Message;

/** An input is whole, but of a kind or shape that cannot be read as it is. */
public final class UnusableInputException extends ExplainedIOException {
    private static final long serialVersionUID = 1;

    /** @param reason a sentence about "it", and what to do, without the last full stop */
    public UnusableInputException(Message reason) {
        super(reason);
    }

    /** For a reason that advises no setting. */
    public UnusableInputException(String reason) {
        this(Message.text(reason));
    }

    /** Takes the reason as {@link Message#of} does. */
    public UnusableInputException(String template, Object... arguments) {
        this(Message.of(template, arguments));
    }
}
