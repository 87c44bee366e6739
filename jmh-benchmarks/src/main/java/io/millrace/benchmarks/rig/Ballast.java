package io.millrace.benchmarks.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Fills a tmpfs and empties it again. A virtual machine may hand back memory that has been free for a few seconds, and
 * is then several times slower to touch it. Without this, a journal's speed depends on what ran just before it.
 */
public final class Ballast {
    private static final int BLOCK_BYTES = 1 << 20;

    private Ballast() {}

    public static void fillAndDelete(Path directory, long bytes) throws IOException {
        List<Path> files = IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .mapToObj(i -> directory.resolve("ballast-" + i))
                .toList();
        files.parallelStream().forEach(file -> fill(file, bytes / files.size()));
        for (Path file : files) {
            Files.delete(file);
        }
    }

    private static void fill(Path file, long bytes) {
        ByteBuffer block = ByteBuffer.allocateDirect(BLOCK_BYTES);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (long written = 0; written < bytes; ) {
                written += channel.write(block.clear());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot fill " + file + ".", e);
        }
    }
}
