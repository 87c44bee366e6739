package io.millrace.internal.state.memory;

import java.util.ArrayDeque;

/**
 * Delays the reuse of freed pages while {@link MemoryCheck} is on. Otherwise the next page would often get the same address, and a
 * use after free would look like a use of that page. Any thread may call it.
 */
final class Quarantine {
    static final long MAX_BYTES = 16 << 20;
    static final int MAX_PAGES = 1024;

    private final ArrayDeque<Held> held = new ArrayDeque<>();
    private long heldBytes;

    private record Held(long bytes, Runnable free) {}

    /** Frees the oldest pages that no longer fit. A page larger than the whole quarantine is freed at once. */
    synchronized void hold(long bytes, Runnable free) {
        if (bytes > MAX_BYTES) {
            free.run();
            return;
        }
        held.add(new Held(bytes, free));
        heldBytes += bytes;
        while (heldBytes > MAX_BYTES || held.size() > MAX_PAGES) {
            Held oldest = held.remove();
            heldBytes -= oldest.bytes();
            oldest.free().run();
        }
    }
}
