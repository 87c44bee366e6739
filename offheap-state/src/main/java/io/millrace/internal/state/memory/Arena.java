package io.millrace.internal.state.memory;

import org.agrona.collections.Long2ObjectHashMap;

/** Owns every page of one table, so that closing frees them all, whatever state a failure left its parts in. */
public final class Arena implements AutoCloseable {
    /** Pages that hold many things double up to this size, which bounds the pause of zeroing a new one. */
    public static final int FULL_PAGE_BYTES = HugePages.BYTES;

    private final MemoryAccount account;
    private final Long2ObjectHashMap<Page> pagesByAddress = new Long2ObjectHashMap<>();

    public Arena(MemoryAccount account) {
        this.account = account;
    }

    public String tag() {
        return account.tag();
    }

    public Page allocate(long bytes) {
        Page page = account.allocate(bytes);
        pagesByAddress.put(page.address(), page);
        return page;
    }

    /** Moves a page's contents to a new page, unless it has the given size already. */
    public Page ensure(Page page, long bytes) {
        if (bytes <= page.bytes()) {
            return page;
        }
        Page larger = allocate(bytes);
        Memory.copy(page.address(), larger.address(), page.bytes());
        free(page.address());
        return larger;
    }

    public void free(long pageAddress) {
        pagesByAddress.remove(pageAddress).close();
    }

    @Override
    public void close() {
        pagesByAddress.values().forEach(Page::close);
        pagesByAddress.clear();
    }
}
