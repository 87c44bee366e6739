package io.millrace.connectors.internal.input;

import io.millrace.error.MillraceException;

/** An input's layout is ambiguous or unusable, or a setting does not suit it. The message names the option to give. */
public class LayoutException extends MillraceException {
    private static final long serialVersionUID = 1;

    LayoutException(String message) {
        super(message);
    }
}
