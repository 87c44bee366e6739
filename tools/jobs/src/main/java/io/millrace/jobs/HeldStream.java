package io.millrace.jobs;

import io.millrace.connectors.output.OutputException;
import io.millrace.error.MillraceException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Keeps what is meant for stdout in a temporary file until it is closed, so that a run which starts over can take it back. */
final class HeldStream extends OutputStream {
    private final OutputStream out;
    private final FileChannel file;

    HeldStream(OutputStream out) throws IOException {
        this.out = out;
        file = FileChannel.open(
                Files.createTempFile("millrace-results-", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
            file.write(rest);
        }
    }

    void takeBack() throws IOException {
        file.truncate(0);
    }

    /** Passes on what it holds, and leaves stdout open. */
    @Override
    public void close() throws IOException {
        try (file) {
            Channels.newInputStream(file.position(0)).transferTo(out);
            out.flush();
        } catch (IOException e) {
            OutputException failure = OutputException.writing("stdout", e);
            throw new MillraceException(failure.message(), failure);
        }
    }
}
