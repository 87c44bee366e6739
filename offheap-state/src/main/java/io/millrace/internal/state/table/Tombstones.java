package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.Page;
import java.io.IOException;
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

    @FunctionalInterface
    public interface Writer {
        void write(long key, long namespace) throws IOException;
    }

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

    void writeTo(Writer writer) throws IOException {
        long left = size;
        for (Page page : pages) {
            for (long at = 0; left > 0 && at + entryBytes <= page.bytes(); at += entryBytes, left--) {
                writer.write(page.address() + at + KEY_OFFSET, Memory.getLong(page.address() + at));
            }
        }
    }

    void clear() {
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
