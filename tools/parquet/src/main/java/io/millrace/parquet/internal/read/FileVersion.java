package io.millrace.parquet.internal.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file as it was at one moment. It is opened for each read, so that hundreds of inputs hold no descriptors while they wait. */
record FileVersion(
        Path path,
        long sizeBytes,
        FileTime modified,
        @Nullable Object key) {
    static FileVersion of(Path path) throws IOException {
        BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
        return new FileVersion(path, found.size(), found.lastModifiedTime(), found.fileKey());
    }

    /** Fills a part of an array from a place in the file. */
    void read(long position, byte[] into, int offset, int length) throws IOException {
        ByteBuffer target = ByteBuffer.wrap(into, offset, length);
        try (SeekableByteChannel channel = Files.newByteChannel(path)) {
            channel.position(position);
            int count = 0;
            while (count >= 0 && target.hasRemaining()) {
                count = channel.read(target);
            }
        }
        requireUnchanged();
        FormatException.require(!target.hasRemaining(), "it ends too soon");
    }

    void requireUnchanged() throws IOException {
        if (!isCurrent()) {
            throw new IOException("it changed while it was being read. Run again once it is complete");
        }
    }

    boolean isCurrent() throws IOException {
        FileVersion now = of(path);
        return now.sizeBytes == sizeBytes && now.modified.equals(modified) && Objects.equals(now.key, key);
    }
}
