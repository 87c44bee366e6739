package io.millrace.internal.journal;

import java.nio.file.Path;
import java.util.ServiceLoader;

/**
 * A listener for the native addresses that the journal hands out or is given. With {@code -Dmillrace.checkMemory=true}, the engine
 * provides one as a service, which joins the journal to its check of native accesses. Any thread may call it.
 */
public interface MemoryWatcher {
    /** Does nothing unless the check is on and the engine is on the class path. */
    MemoryWatcher CURRENT = find();

    private static MemoryWatcher find() {
        MemoryWatcher none = new MemoryWatcher() {};
        return Boolean.getBoolean("millrace.checkMemory")
                ? ServiceLoader.load(MemoryWatcher.class, MemoryWatcher.class.getClassLoader())
                        .findFirst()
                        .orElse(none)
                : none;
    }
    /** A file has been mapped, and cursors will give out addresses in it. */
    default void mapped(long address, long bytes, Path file) {}

    /** The mapping that starts at an address is about to go. */
    default void unmapping(long address) {}

    /** The journal is about to read a payload that a caller gave by address. */
    default void reading(long address, long bytes) {}
}
