package io.millrace.connectors.internal.follow;

import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.internal.file.FileSource;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Compression;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * The first bytes of a file of text, which may be growing.
 *
 * @param named the path that it had before any rotation, which names its instrument
 * @param header a line to read before them, or nothing
 */
record FileStart(Path file, Path named, String header, FileMark mark) implements ByteSource {
    /** A file that has been left alone this long is whole, even with no line break at its end. */
    private static final Duration ABANDONED = Duration.ofHours(1);

    /** How much of a file is whole lines. A writer may be in the middle of the last, and {@code 100.2} may yet become {@code 100.25}. */
    static long wholeBytes(Path file, BasicFileAttributes attributes, LeadingBytes head) throws IOException {
        long size = attributes.size();
        if (attributes.lastModifiedTime().toInstant().isBefore(Instant.now().minus(ABANDONED))) {
            return size;
        }
        ByteBuffer end = ByteBuffer.allocate((int) Math.min(size, Records.MAX_RECORD_BYTES + 2));
        long start = size - end.capacity();
        try (FileChannel channel = FileChannel.open(file)) {
            channel.read(end, start);
        }
        int at = end.position() - 1;

        while (at >= 0 && (end.get(at) != '\n' || at + head.bytesAfterLineFeed() >= end.position())) {
            at--;
        }
        if (closesItsBrackets(end, at + 1)) {
            return size;
        }
        return at >= 0 ? start + at + 1 + head.bytesAfterLineFeed() : start == 0 ? 0 : size;
    }

    /** Whether a last line ends a JSON value, which needs no line break to be whole. */
    private static boolean closesItsBrackets(ByteBuffer line, int from) {
        int depth = 0;
        boolean isInText = false;
        byte last = 0;
        for (int at = from; at < line.position(); at += last == '\\' ? 2 : 1) {
            last = line.get(at);
            isInText ^= last == '"';
            depth += isInText ? 0 : last == '{' || last == '[' ? 1 : last == '}' || last == ']' ? -1 : 0;
        }
        return (last == '}' || last == ']') && depth <= 0 && !isInText;
    }

    @Override
    public String name() {
        return file.toString();
    }

    @Override
    public boolean isLive() {
        return false;
    }

    @Override
    public Optional<Path> path() {
        return Optional.of(named);
    }

    @Override
    public OptionalLong sizeBytes() {
        return OptionalLong.of(mark.sizeBytes());
    }

    /** While a long history is read, the newest file may be rotated before its turn comes. */
    private Path whereItIs() throws IOException {
        if (mark.isAt(file)) {
            return file;
        }
        return RotatedNames.beside(named).stream()
                .filter(mark::isAt)
                .findFirst()
                .orElseThrow(
                        () -> new IOException("it was moved or replaced before it had been read. Run the job again"));
    }

    /** It may have been compressed since it was measured. */
    @Override
    public InputStream open() throws IOException {
        return new SequenceInputStream(
                new ByteArrayInputStream(header.getBytes(StandardCharsets.ISO_8859_1)),
                BoundedInputStream.builder()
                        .setInputStream(Compression.undo(new FileSource(whereItIs(), false).open()))
                        .setMaxCount(mark.sizeBytes())
                        .get());
    }
}
