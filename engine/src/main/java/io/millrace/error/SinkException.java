package io.millrace.error;

import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.util.Objects;

/** A sink threw an {@link IOException}, which stopped the engine. With a directory, a restart gives the sink the results that it lacks. */
public final class SinkException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final String sink;

    /** Makes one. The engine does, and so may a test. */
    public SinkException(Message message, String sink, IOException cause) {
        super(message, cause);
        this.sink = sink;
    }

    /** The name of the sink. */
    public String sink() {
        return sink;
    }

    /** What the sink threw. */
    public IOException failure() {
        return (IOException) Objects.requireNonNull(getCause());
    }
}
