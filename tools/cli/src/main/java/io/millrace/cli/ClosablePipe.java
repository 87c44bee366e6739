package io.millrace.cli;

import io.millrace.connectors.internal.sink.ClosedPipeException;
import io.millrace.connectors.internal.sink.Destination;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/** Stdout or a named pipe, whose reader may go away while the job has other outputs. It then drops what it is given. */
final class ClosablePipe implements Destination {
    private final Destination pipe;
    private final BooleanSupplier goesOnWithout;
    private final Messages messages;
    private boolean closed;

    /** @param goesOnWithout is asked once the reader has gone, and says whether anything else is still written */
    ClosablePipe(Destination pipe, BooleanSupplier goesOnWithout, Messages messages) {
        this.pipe = pipe;
        this.goesOnWithout = goesOnWithout;
        this.messages = messages;
    }

    @Override
    public void open() throws IOException {
        pipe.open();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            if (!closed) {
                pipe.write(bytes, offset, length);
            }
        } catch (ClosedPipeException e) {
            if (!goesOnWithout.getAsBoolean()) {
                throw e;
            }
            closed = true;
            messages.say(e.getMessage() + " The job goes on for its other outputs.");
        }
    }

    @Override
    public void close() throws IOException {
        pipe.close();
    }
}
