package io.millrace.connectors.internal.chronicle.read;

import io.millrace.connectors.input.DocumentDecoder;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.chronicle.QueueAddress;
import io.millrace.row.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Chronicle queue that is to be read.
 *
 * @param untilEnd whether it ends where the queue does when it is opened
 * @param decoding null if its documents describe themselves
 */
public record QueueSource(
        QueueAddress address, boolean untilEnd, @Nullable Decoding decoding) implements InputSource {
    /** A program's decoder, and the columns that it fills. */
    public record Decoding(Schema columns, DocumentDecoder decoder) {}

    /** Reads an address, and throws {@link LayoutException} if it is malformed. */
    public static QueueSource parse(String address, @Nullable Decoding decoding) {
        try {
            QueueAddress queue = QueueAddress.parse(address);
            return new QueueSource(queue, queue.has("until=end"), decoding);
        } catch (IllegalArgumentException e) {
            throw new LayoutException("{}", e);
        }
    }

    /** Returns itself if there is a queue. Chronicle would take any path for an empty one. */
    public QueueSource found() {
        if (!Files.isRegularFile(address.table())) {
            String what = Files.isDirectory(address.path())
                    ? "that folder has no " + address.table().getFileName()
                    : "there is no such folder";
            throw new InputException(
                    "There is no Chronicle queue at {}: {}. Check the path, or start the queue's writer first.",
                    address.path(),
                    what);
        }
        return this;
    }

    @Override
    public String name() {
        return address.toString();
    }

    @Override
    public boolean isLive() {
        return !untilEnd;
    }

    @Override
    public Optional<Path> path() {
        return Optional.of(address.path());
    }
}
