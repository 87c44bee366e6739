package io.millrace.connectors.input;

import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * An input could not be read, has changed since it was journaled, or has an unreadable row in a strict run. The rows before the fault
 * are in the journal.
 */
public final class InputException extends MillraceException {
    private static final long serialVersionUID = 1;

    /**
     * Makes one.
     *
     * @param template what happened, where, and what to do, as {@link Message#of} takes it
     * @param arguments what fills the template's gaps
     */
    public InputException(String template, @Nullable Object... arguments) {
        super(Message.of(template, arguments), null);
    }

    private InputException(Message message, IOException cause) {
        super(message, cause);
    }

    /** Makes one that says "Cannot read", the input's name, and the cause in plain words. */
    public static InputException reading(String input, IOException cause) {
        Object reason = cause;
        if (cause instanceof NoSuchFileException) {
            reason = "there is no such file. Check the path";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission is denied. Check who may read it";
        }
        return new InputException(Message.of("Cannot read {}: {}.", input, reason), cause);
    }
}
