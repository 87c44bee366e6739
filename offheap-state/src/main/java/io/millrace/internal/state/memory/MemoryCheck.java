package io.millrace.internal.state.memory;

/**
 * Bounds checks for native memory: with {@code -Dmillrace.checkMemory=true}, every access through {@link Memory} is checked against
 * its allocation. When it is off, the JIT removes every call of this class. Any thread may call it.
 *
 * <p>Whoever obtains native memory calls {@link #allocated} before its first use, and {@link #freed} before giving it
 * back. {@link Page} and {@link DirectBuffers} do so for their users.
 */
public final class MemoryCheck {
    public static final boolean ENABLED = Boolean.getBoolean("millrace.checkMemory");

    private MemoryCheck() {}

    /** Loaded only when the mode is on. */
    private static final class Shared {
        static final AllocationTable TABLE = new AllocationTable();
        static final Quarantine QUARANTINE = new Quarantine();
    }

    /** Allows access to a range. Errors name it by its owner, such as a budget's account or a file. */
    public static void allocated(long address, long bytes, String owner) {
        if (ENABLED) {
            Shared.TABLE.add(address, bytes, owner);
        }
    }

    /** Forbids access to the range that starts at an address. */
    public static void freed(long address) {
        if (ENABLED) {
            Shared.TABLE.remove(address);
        }
    }

    /** Throws {@link MemoryAccessError} unless a range is empty, or lies wholly within one live allocation. */
    public static void access(long address, long bytes) {
        if (ENABLED) {
            Shared.TABLE.check(address, bytes);
        }
    }

    static void access(byte[] array, int offset, int bytes) {
        if (ENABLED && (offset < 0 || bytes < 0 || bytes > array.length - offset)) {
            throw new MemoryAccessError("A copy of " + bytes + " bytes at offset " + offset
                    + " does not fit its array of " + array.length + " bytes.");
        }
    }

    /** Checks a range that is to be copied or zeroed a word at a time. */
    static void accessWords(long address, int bytes) {
        if (ENABLED && bytes % Long.BYTES != 0) {
            throw new MemoryAccessError(AllocationTable.describe(address, bytes) + " is not of whole words.");
        }
        access(address, bytes);
    }

    /** Gives memory back to its allocator: at once if the mode is off, and otherwise after a {@link Quarantine}. */
    static void release(long bytes, Runnable free) {
        if (ENABLED) {
            Shared.QUARANTINE.hold(bytes, free);
        } else {
            free.run();
        }
    }
}
