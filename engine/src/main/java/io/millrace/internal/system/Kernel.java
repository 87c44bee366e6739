package io.millrace.internal.system;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Advice to Linux about memory. Elsewhere it does nothing. Any thread may call it, and only {@link #dropShared} can do harm at a wrong address. */
public final class Kernel {
    private static final int MADV_DONTNEED = 4;
    private static final int MADV_HUGEPAGE = 14;
    private static final int MADV_POPULATE_READ = 22;
    private static final int MADV_POPULATE_WRITE = 23;
    private static final int MADV_COLLAPSE = 25;
    private static final int PROT_NONE = 0;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final int MREMAP_MAYMOVE = 1;
    private static final int MREMAP_FIXED = 2;
    private static final long MAP_FAILED = -1;
    private static final Path HUGE_PAGE_SETTING = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");
    private static final boolean LINKED = link();

    private Kernel() {}

    private static boolean link() {
        if (!System.getProperty("os.name", "").startsWith("Linux")) {
            return false;
        }
        try {
            Native.register(Kernel.class, Platform.C_LIBRARY_NAME);
            return Platform.is64Bit();
        } catch (Error e) {
            // JNA says with a plain Error that its native library does not suit.
            return false;
        }
    }

    /** Does the slow part of the first call now, so that no row waits for it, and says whether advice can be given. */
    public static boolean prepare() {
        return LINKED;
    }

    /** Asks for transparent huge pages in an aligned range. */
    public static void askForHugePages(long address, long bytes) {
        advise(address, bytes, MADV_HUGEPAGE);
    }

    /**
     * Takes the page faults that writing to an aligned range would take, and says whether it could. Unlike a touch, it is
     * harmless on a range that has just been unmapped, or whose disk is full. It needs Linux 5.14.
     */
    public static boolean populate(long address, long bytes) {
        return advise(address, bytes, MADV_POPULATE_WRITE);
    }

    /**
     * Takes an aligned range out of the page tables, until it is touched again. The range must be a shared mapping of a file, which keeps
     * its bytes, and must stay that during the call: any other memory would be zeroed.
     */
    public static void dropShared(long address, long bytes) {
        advise(address, bytes, MADV_DONTNEED);
    }

    /** Whether the machine has transparent huge pages, and its owner has not turned them off. */
    public static boolean allowsHugePages() {
        try {
            return LINKED && !Files.readString(HUGE_PAGE_SETTING).contains("[never]");
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Replaces part of a mapped tmpfs file by one huge page with the same bytes, takes its page faults, and says whether it could.
     * The part must be aligned in its file, and have a page in memory. It is harmless on a range that has been unmapped. It needs
     * Linux 6.1.
     */
    public static boolean collapseShared(long address, long hugePageBytes) {
        // The kernel wants the address aligned too. So the part is mapped a second time, and that mapping is moved.
        long copy = LINKED ? mremap(address, 0, hugePageBytes, MREMAP_MAYMOVE, 0) : MAP_FAILED;
        if (copy == MAP_FAILED) {
            return false;
        }
        long room = mmap(0, 2 * hugePageBytes, PROT_NONE, MAP_PRIVATE_ANONYMOUS, -1, 0);
        long aligned = (room + hugePageBytes - 1) & -hugePageBytes;
        if (room == MAP_FAILED
                || mremap(copy, hugePageBytes, hugePageBytes, MREMAP_MAYMOVE | MREMAP_FIXED, aligned) != aligned) {
            // The room is left: a failed move may have made a hole in it, which another thread may own by now.
            munmap(copy, hugePageBytes);
            return false;
        }
        boolean collapsed = advise(aligned, hugePageBytes, MADV_COLLAPSE);
        munmap(room, 2 * hugePageBytes);
        // A fault for reading maps many pages at once, and on tmpfs they are writable too.
        return collapsed && advise(address, hugePageBytes, MADV_POPULATE_READ);
    }

    private static boolean advise(long address, long bytes, int advice) {
        return LINKED && madvise(address, bytes, advice) == 0;
    }

    private static native int madvise(long address, long bytes, int advice);

    private static native long mmap(long address, long bytes, int protection, int flags, int file, long offset);

    private static native long mremap(long address, long bytes, long newBytes, int flags, long newAddress);

    private static native int munmap(long address, long bytes);
}
