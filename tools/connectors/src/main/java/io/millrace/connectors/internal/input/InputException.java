package io.millrace.connectors.internal.input;

import io.millrace.error.MillraceException;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An input could not be read, has changed since it was journaled, or has an unreadable row in a strict run. */
public final class InputException extends MillraceException {
    private static final long serialVersionUID = 1;

    InputException(String message) {
        this(message, null);
    }

    private InputException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** For the first unreadable row of a strict run. */
    static InputException strictAt(Reject reject) {
        return new InputException(reject.input() + ", line " + reject.line()
                + (reject.column().isEmpty() ? "" : ", column " + Excerpt.of(reject.column())) + ": " + reject.cause()
                + ". Mend the row, or leave out --strict to have it set aside.");
    }

    static InputException reading(String input, IOException cause) {
        String reason;
        if (cause instanceof NoSuchFileException) {
            reason = "there is no such file. Check the path";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission is denied. Check who may read it";
        } else {
            reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        }
        return new InputException("Cannot read " + input + ": " + reason + ".", cause);
    }
}
