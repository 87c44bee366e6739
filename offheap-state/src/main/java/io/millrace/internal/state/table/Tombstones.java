package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.Page;
import java.util.ArrayList;
import java.util.List;

/**
 * The keys and namespaces of the slots removed since the last snapshot, in pages that never move.
 *
 * <pre>
 * | namespace (8) | key |
 * </pre>
 */
final class Tombstones {
    private static final int FIRST_PAGE_BYTES = 512;
    private static final int KEY_OFFSET = 8;

    private final Arena arena;
    private final int keyBytes;
    private final long entryBytes;
    private final List<Page> pages = new ArrayList<>();
    private long cursor;
    private long pageEnd;
    private long size;

    // How far writeSome has come.
    private long written;
    private int writtenPages;
    private long writtenBytes;

    Tombstones(Arena arena, int keyBytes) {
        this.arena = arena;
        this.keyBytes = keyBytes;
        entryBytes = (long) KEY_OFFSET + keyBytes;
    }

    long size() {
        return size;
    }

    /** Adds a name, or returns false if the budget has no room for it. */
    boolean add(long key, long namespace) {
        if (entryBytes > pageEnd - cursor && !addPage()) {
            return false;
        }
        Memory.putLong(cursor, namespace);
        Memory.copyWords(key, cursor + KEY_OFFSET, keyBytes);
        cursor += entryBytes;
        size++;
        return true;
    }

    /** Writes up to so many of those that it has not written yet, and returns whether any are left. */
    boolean writeSome(ChangeTracker.Writer writer, int most) {
        for (long until = Math.min(size, written + most); written < until; written++) {
            if (writtenBytes + entryBytes > pages.get(writtenPages).bytes()) {
                writtenPages++;
                writtenBytes = 0;
            }
            long entry = pages.get(writtenPages).address() + writtenBytes;
            writer.tombstone(entry + KEY_OFFSET, Memory.getLong(entry));
            writtenBytes += entryBytes;
        }
        return written < size;
    }

    void clear() {
        written = 0;
        writtenPages = 0;
        writtenBytes = 0;
        pages.forEach(page -> arena.free(page.address()));
        pages.clear();
        cursor = 0;
        pageEnd = 0;
        size = 0;
    }

    private boolean addPage() {
        long bytes = Math.min(FIRST_PAGE_BYTES + size * entryBytes, Arena.FULL_PAGE_BYTES);
        Page page;
        try {
            page = arena.allocate(Math.max(bytes, entryBytes));
        } catch (BudgetExceededException e) {
            return false;
        }
        pages.add(page);
        cursor = page.address();
        pageEnd = cursor + page.bytes();
        return true;
    }
}
