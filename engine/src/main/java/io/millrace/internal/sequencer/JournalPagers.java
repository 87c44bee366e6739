package io.millrace.internal.sequencer;

import static io.millrace.internal.journal.write.BulkPaging.STRETCH_BYTES;

import io.millrace.internal.journal.write.BulkPaging;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.system.Kernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/**
 * Spares a journal's writers their page faults. A journal that is written in bulk gets huge pages ({@link BulkPaging}), in a way that differs by file
 * system. One that is written slowly keeps small pages, which are faulted in ahead of the writer ({@link Pretoucher}).
 */
final class JournalPagers {
    private JournalPagers() {}

    /** Sets paging up for a writer, and returns the chore that an idle worker is to do for it. */
    static BooleanSupplier attach(JournalWriter writer, boolean sync) {
        Pretoucher pretoucher = new Pretoucher(writer.pretouchLimit(), Kernel::populate);
        // With sync, each entry would force a whole huge page to the disk.
        if (sync || !Kernel.allowsHugePages()) {
            return pretoucher::step;
        }
        BulkPaging paging = new BulkPaging(forDirectory(writer.directory()));
        writer.pageWith(paging);
        return () -> paging.help() || pretoucher.step();
    }

    static BulkPaging.Pager forDirectory(Path directory) {
        return isOnTmpfs(directory) ? JournalPagers::onTmpfs : new OnDisk();
    }

    private static boolean isOnTmpfs(Path directory) {
        try {
            return Files.getFileStore(directory).type().equals("tmpfs");
        } catch (IOException e) {
            return false;
        }
    }

    /** A tmpfs ignores advice unless it was mounted to heed it. But it makes a huge page on request, where it has a small one. */
    private static boolean onTmpfs(long address) {
        return Kernel.populate(address, 1) && Kernel.collapseShared(address, STRETCH_BYTES);
    }

    private static final class OnDisk implements BulkPaging.Pager {
        /** A file system that has no huge pages gives small ones. */
        @Override
        public boolean enlarge(long address) {
            Kernel.askForHugePages(address, STRETCH_BYTES);
            return Kernel.populate(address, STRETCH_BYTES);
        }

        /** To force a page that is still mapped for writing, the kernel interrupts each core that runs the process, and does so page by page. */
        @Override
        public void leave(long address) {
            Kernel.dropShared(address, STRETCH_BYTES);
        }
    }
}
