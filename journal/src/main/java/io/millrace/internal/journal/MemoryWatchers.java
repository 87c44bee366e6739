package io.millrace.internal.journal;

import java.util.ServiceLoader;

/** Finds the {@link MemoryWatcher}. */
public final class MemoryWatchers {
    private static final MemoryWatcher NONE = new MemoryWatcher() {};

    /** It does nothing unless the check is on and the engine is on the class path. */
    public static final MemoryWatcher CURRENT = Boolean.getBoolean("millrace.checkMemory")
            ? ServiceLoader.load(MemoryWatcher.class, MemoryWatcher.class.getClassLoader())
                    .findFirst()
                    .orElse(NONE)
            : NONE;

    private MemoryWatchers() {}
}
