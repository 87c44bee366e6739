package io.millrace.error;

import io.millrace.diagnostic.Explained;
import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/**
 * The engine could not start or go on. The message says what happened, where, and what to do.
 *
 * <p>Failures that a program may want to handle have subtypes in this package. Use those and their accessors, since the words may change.
 */
public class MillraceException extends RuntimeException implements Explained {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Message message;

    /** Makes one with no cause. */
    public MillraceException(String message) {
        this(message, null);
    }

    /** Makes one with its cause. */
    public MillraceException(String message, @Nullable Throwable cause) {
        this(Message.text(message), cause);
    }

    /** Makes one whose message advises settings, with no cause. */
    public MillraceException(Message message) {
        this(message, null);
    }

    /** Makes one whose message advises settings, with its cause if it has one. */
    public MillraceException(Message message, @Nullable Throwable cause) {
        super(message.toString(), cause);
        this.message = message;
    }

    @Override
    public Message message() {
        return message == null ? Message.text(String.valueOf(getMessage())) : message;
    }
}
