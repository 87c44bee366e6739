package io.millrace.connectors.internal;

import io.millrace.diagnostic.Explained;
import io.millrace.diagnostic.Message;
import java.io.IOException;

/** A failure whose words may advise settings. They are part of a sentence, which whoever names the input or output completes. */
public class ExplainedIOException extends IOException implements Explained {
    private static final long serialVersionUID = 1;

    private final transient Message message;

    public ExplainedIOException(Message message) {
        super(message.toString());
        this.message = message;
    }

    @Override
    public final Message message() {
        return message;
    }
}
