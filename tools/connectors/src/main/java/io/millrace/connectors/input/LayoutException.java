package io.millrace.connectors.input;

import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import org.jspecify.annotations.Nullable;

/** An input's columns are missing or ambiguous, or an option does not suit it. The message names the option that settles it. */
public class LayoutException extends MillraceException {
    private static final long serialVersionUID = 1;

    /**
     * Makes one.
     *
     * @param template what happened, where, and what to do, as {@link Message#of} takes it
     * @param arguments what fills the template's gaps
     */
    public LayoutException(String template, @Nullable Object... arguments) {
        super(Message.of(template, arguments), null);
    }
}
