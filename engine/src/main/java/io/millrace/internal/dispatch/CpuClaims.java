package io.millrace.internal.dispatch;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * The CPUs that one engine has claimed against all others on the machine. A claim is a lock on an empty file, so it ends with its
 * process however that ends. One thread at a time uses an instance.
 */
final class CpuClaims implements AutoCloseable {
    /** What this process has claimed. To open and close such a file again would drop its lock. */
    private static final BitSet TAKEN = new BitSet();

    private final Map<Integer, FileChannel> locked = new HashMap<>();

    /** One place for all processes, whatever their temporary directories, from which nothing clears old files away. */
    private static Path folder() {
        Path shared = Path.of("/dev/shm");
        return Path.of(System.getProperty(
                "millrace.cpuClaims",
                Files.isDirectory(shared) ? shared.toString() : System.getProperty("java.io.tmpdir")));
    }

    /** Returns false if another engine has the CPU, or if that cannot be told. */
    boolean claim(int cpu) {
        synchronized (TAKEN) {
            FileChannel file = TAKEN.get(cpu) ? null : lock(folder().resolve("millrace-cpu-" + cpu + ".lock"));
            if (file != null) {
                TAKEN.set(cpu);
                locked.put(cpu, file);
            }
            return file != null;
        }
    }

    private static @Nullable FileChannel lock(Path path) {
        FileChannel file = null;
        try {
            createForAllUsers(path);
            file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
            if (file.tryLock() != null) {
                return file;
            }
        } catch (IOException | OverlappingFileLockException e) {
            // A thread that is not pinned is slower at worst.
        }
        CloseHelper.quietClose(file);
        return null;
    }

    private static void createForAllUsers(Path path) throws IOException {
        try {
            Files.setPosixFilePermissions(Files.createFile(path), PosixFilePermissions.fromString("rw-rw-rw-"));
        } catch (FileAlreadyExistsException | UnsupportedOperationException e) {
            // Either way the file is there.
        }
    }

    void release(int cpu) {
        synchronized (TAKEN) {
            CloseHelper.quietClose(locked.remove(cpu));
            TAKEN.clear(cpu);
        }
    }

    @Override
    public void close() {
        List.copyOf(locked.keySet()).forEach(this::release);
    }
}
