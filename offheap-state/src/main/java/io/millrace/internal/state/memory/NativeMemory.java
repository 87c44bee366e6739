package io.millrace.internal.state.memory;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Counts all native pages in this JVM, so that tests can find leaks. Any thread may call it. */
public final class NativeMemory {
    private static final Map<String, Long> BYTES_BY_TAG = new TreeMap<>();

    private NativeMemory() {}

    /** The bytes allocated and not yet freed, by tag. A tag with none is left out. */
    public static synchronized Map<String, Long> outstanding() {
        return Collections.unmodifiableMap(new TreeMap<>(BYTES_BY_TAG));
    }

    static synchronized void record(String tag, long changeBytes) {
        if (BYTES_BY_TAG.merge(tag, changeBytes, Long::sum) == 0) {
            BYTES_BY_TAG.remove(tag);
        }
    }
}
