package io.millrace.connectors.internal.sink;

import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.extension.Sink;
import java.io.IOException;

/** Encodes results into a buffer, and sends that on when it is full. */
public abstract class EncodingSink<T> implements Sink<T> {
    private static final int SEND_BYTES = 64 * 1024;

    protected final OutputEncoder<T> encoder;
    protected final OutputBuffer buffer;
    private boolean midway;

    protected EncodingSink(OutputEncoder<T> encoder, OutputBuffer buffer) {
        this.encoder = encoder;
        this.buffer = buffer;
    }

    /** Passes on the first bytes of an array, which end with a whole result. */
    protected abstract void write(byte[] bytes, int length) throws IOException;

    @Override
    public void accept(T results) throws IOException {
        midway = true;
        encoder.write(results);
        midway = false;
        if (buffer.length() >= SEND_BYTES) {
            send();
        }
    }

    /** Stays true after a failure, so that closing adds neither half a row nor bytes that follow a gap. */
    protected final boolean isMidway() {
        return midway;
    }

    protected final void endBlock() throws IOException {
        midway = true;
        encoder.endBlock();
        midway = false;
        send();
    }

    protected final void send() throws IOException {
        if (buffer.length() > 0) {
            midway = true;
            write(buffer.array(), buffer.length());
            buffer.clear();
            midway = false;
        }
    }
}
