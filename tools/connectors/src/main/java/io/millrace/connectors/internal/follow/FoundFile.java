package io.millrace.connectors.internal.follow;

import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.folder.PartitionColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A followed file where it lies now.
 *
 * @param named the path under which it is written, which is another once it has been rotated
 * @param key what the file system knows it by
 * @param header that of the file before it, if it has none of its own; or else nothing
 */
record FoundFile(
        FileMark mark,
        Path path,
        Path named,
        @Nullable Object key,
        boolean isPacked,
        String header,
        List<PartitionColumn> partitions) {
    boolean hasItsName() throws IOException {
        try {
            return Objects.equals(
                    key, Files.readAttributes(named, BasicFileAttributes.class).fileKey());
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    boolean isStillThere() {
        return mark.isAt(path);
    }

    /** What it had when it was first found. */
    LaneInput batch(FileOpener opener) {
        return new LaneInput(
                mark.isPacked() ? opener.sourceFor(path) : new FileStart(path, named, header, mark),
                mark.batchLane(),
                partitions);
    }
}
