package io.millrace.jobs;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** A {@link PrintStream} whose failures are thrown. On its own it swallows them, and results would be lost on a full disk. */
final class CheckedStream extends OutputStream {
    private final PrintStream out;

    CheckedStream(PrintStream out) {
        this.out = out;
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
        // The check flushes.
        if (out.checkError()) {
            throw new IOException("it is closed, or its disk is full");
        }
    }
}
