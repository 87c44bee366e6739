package io.millrace.internal.journal.read;

import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.Interrupts;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.MemoryWatcher;
import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.agrona.IoUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** A read-only mapping of a whole file, which follows the file as a writer extends it. For one thread. */
public final class MappedFile implements AutoCloseable {
    private final Path path;
    private final @Nullable Object key;
    private final FileChannel channel;
    private final UnsafeBuffer buffer = new UnsafeBuffer(new byte[0]);
    private @Nullable MappedByteBuffer mapping;

    private MappedFile(Path path, @Nullable Object key, FileChannel channel) {
        this.key = key;
        this.path = path;
        this.channel = channel;
    }

    /** Returns null if there is no such file. */
    public static @Nullable MappedFile open(Path path) {
        try {
            return new MappedFile(path, keyOf(path), FileChannel.open(path, Disk.TO_READ));
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw JournalException.cannot("read the journal file", path, e);
        }
    }

    private static @Nullable Object keyOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    /** Whether its path still leads to this file, and not to none or to one that has replaced it. */
    boolean isInPlace() {
        try {
            return Objects.equals(key, keyOf(path));
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw JournalException.cannot("read the journal file", path, e);
        }
    }

    Path path() {
        return path;
    }

    /** The mapped part of the file, which {@link #reaches} extends. */
    public UnsafeBuffer buffer() {
        return buffer;
    }

    /** Whether the file is at least so long. It may move the mapping, which voids every address into it. */
    public boolean reaches(long bytes) {
        return bytes <= buffer.capacity() || remap(bytes);
    }

    /** The word at an aligned position, and all that was written before it; 0 beyond the file's end. */
    public int word(int position) {
        return reaches((long) position + Integer.BYTES) ? buffer.getIntVolatile(position) : 0;
    }

    private boolean remap(long bytes) {
        boolean interrupted = Interrupts.suspend();
        try {
            long size = Math.min(channel.size(), Integer.MAX_VALUE);
            if (size > buffer.capacity()) {
                MappedByteBuffer larger = channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
                unmap();
                mapping = larger;
                buffer.wrap(larger);
                MemoryWatcher.CURRENT.mapped(buffer.addressOffset(), size, path);
            }
            return bytes <= buffer.capacity();
        } catch (IOException e) {
            throw JournalException.cannot("read the journal file", path, e);
        } finally {
            Interrupts.resume(interrupted);
        }
    }

    private void unmap() {
        if (mapping != null) {
            MemoryWatcher.CURRENT.unmapping(buffer.addressOffset());
            buffer.wrap(new byte[0]);
            IoUtil.unmap(mapping);
            mapping = null;
        }
    }

    @Override
    public void close() {
        unmap();
        try {
            channel.close();
        } catch (IOException e) {
            throw JournalException.cannot("close the journal file", path, e);
        }
    }
}
