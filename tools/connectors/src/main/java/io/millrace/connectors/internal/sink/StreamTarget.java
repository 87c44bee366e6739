package io.millrace.connectors.internal.sink;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputTransport;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Where the bytes of a {@link StreamSink} go.
 *
 * @param name what messages call it
 * @param isOwned whether the sink closes the stream
 */
public record StreamTarget(String name, OutputTransport transport, boolean isOwned) {
    /** A named pipe or a device. */
    public static StreamTarget of(Path path) {
        return new StreamTarget(path.toString(), () -> open(path), true);
    }

    private static OutputStream open(Path path) throws OutputException {
        try {
            return Channels.newOutputStream(FileChannel.open(path, CREATE, WRITE, TRUNCATE_EXISTING));
        } catch (IOException e) {
            throw OutputException.opening(path, e);
        }
    }
}
