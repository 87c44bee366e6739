package io.millrace.connectors.output;

import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** The reader of an output has stopped reading, as {@code head} does. A command should then end without complaint. */
public final class ClosedPipeException extends OutputException {
    private static final long serialVersionUID = 1;

    ClosedPipeException(String output, IOException cause) {
        super(Message.of("The reader of {} has closed it.", output), cause);
    }

    /** Java tells a closed pipe only by a message in the user's language, so this provokes one to compare with. */
    static boolean explains(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException closedPipe) {
            return Objects.equals(closedPipe.getMessage(), failure.getMessage());
        }
    }
}
