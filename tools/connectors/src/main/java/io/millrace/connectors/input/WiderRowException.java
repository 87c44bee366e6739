package io.millrace.connectors.input;

import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import org.jspecify.annotations.Nullable;

/**
 * A row does not fit the types that were taken from a sample. Drop the engine and all that it wrote, open the inputs again without
 * {@code sampleTypes}, and start over.
 */
public final class WiderRowException extends MillraceException {
    private static final long serialVersionUID = 1;

    /** Makes one, with a message as {@link Message#of} takes it. */
    public WiderRowException(String template, @Nullable Object... arguments) {
        super(Message.of(template, arguments), null);
    }
}
