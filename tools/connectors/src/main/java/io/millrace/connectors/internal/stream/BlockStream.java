package io.millrace.connectors.internal.stream;

import java.io.IOException;
import java.io.InputStream;

/** A base for streams that are read in blocks. It draws on another stream, and closes that. */
abstract class BlockStream extends InputStream {
    InputStream in;

    BlockStream(InputStream in) {
        this.in = in;
    }

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public final int read(byte[] into, int offset, int length) throws IOException {
        return length == 0 ? 0 : readSome(into, offset, length);
    }

    /** Gives at least one byte, or -1 at the end, and waits only if it has none to give. */
    abstract int readSome(byte[] into, int offset, int length) throws IOException;

    @Override
    public int available() throws IOException {
        return in.available();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
