package io.millrace.connectors.internal.sink;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Writes to a stream that someone else owns. */
final class StreamDestination implements Destination {
    private final OutputStream stream;
    private final String name;

    /** The file that the stream writes to, as stdout may, if it has a position. */
    private @Nullable FileChannel file;

    StreamDestination(OutputStream stream, String name) {
        this.stream = stream;
        this.name = name;
    }

    @Override
    public void open() {
        try {
            if (stream instanceof FileOutputStream out && out.getChannel().position() >= 0) {
                file = out.getChannel();
            }
        } catch (IOException isPipeOrTerminal) {
            file = null;
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            // After someone has cut the file, a write at the old position would fill the gap with zeroes.
            if (file != null && file.position() > file.size()) {
                file.position(file.size());
            }
            stream.write(bytes, offset, length);
            stream.flush();
        } catch (IOException e) {
            throw WriteFailure.writing(name, e);
        }
    }

    @Override
    public void close() {}
}
