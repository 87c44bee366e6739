package io.millrace.connectors.internal.sink;

import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputTransport;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Where the bytes of a {@link StreamSink} go.
 *
 * @param name what messages call it
 * @param isOwned whether the sink closes the stream
 */
public record StreamTarget(String name, OutputTransport transport, boolean isOwned) {
    /** A named pipe or a device. */
    public static StreamTarget of(Path path) {
        return new StreamTarget(
                path.toString(),
                () -> {
                    try {
                        return Channels.newOutputStream(FileChannel.open(
                                path,
                                StandardOpenOption.CREATE,
                                StandardOpenOption.WRITE,
                                StandardOpenOption.TRUNCATE_EXISTING));
                    } catch (IOException e) {
                        throw OutputException.opening(path, e);
                    }
                },
                true);
    }
}
