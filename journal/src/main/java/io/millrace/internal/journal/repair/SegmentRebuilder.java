package io.millrace.internal.journal.repair;

import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.QueueMetadata;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.write.QueueAppender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Builds a journal file that begins just after a {@link RecoveryPoint}, from the entries that can be salvaged. It is built in a
 * folder of its own and renamed into place, so it appears whole or not at all. The caller holds the directory's lock.
 */
final class SegmentRebuilder {
    private static final String DRAFT_FOLDER = "draft";

    private SegmentRebuilder() {}

    /**
     * The new file takes the entries that follow the recovery point without a gap in the file of that number, if there is one.
     *
     * @return where that file is now
     */
    static Optional<Path> at(Path journalDir, Disk disk, int number, RecoveryPoint point) throws IOException {
        Path target = FileNames.path(journalDir, number);
        Path folder = journalDir.resolve(DRAFT_FOLDER);
        discard(folder, disk);
        Files.createDirectories(folder);
        // Mapped writes cannot fail cleanly, and the copy may be as large as the original.
        long neededBytes = QueueFormat.BLOCK_BYTES + (Files.exists(target) ? Files.size(target) : 0);
        if (disk.usableBytes(folder) < neededBytes) {
            throw new JournalException("Repairing the journal " + journalDir + " takes " + neededBytes
                    + " bytes of free space. Free that much, then run again.");
        }
        write(folder, number, point, target);
        Path draft = FileNames.path(folder, number);
        disk.forceFile(draft);
        disk.delete(QueueMetadata.path(journalDir));
        Optional<Path> original =
                Files.exists(target) ? Optional.of(SetAsideFolder.keep(target, disk)) : Optional.empty();
        disk.move(draft, target);
        disk.forceDirectory(journalDir);
        discard(folder, disk);
        return original;
    }

    private static void write(Path folder, int number, RecoveryPoint point, Path damaged) {
        try (QueueAppender queue = new QueueAppender(folder, number);
                SalvagedEntries salvaged = new SalvagedEntries(damaged)) {
            long sequence = point.sequence() + 1;
            boolean more = salvaged.find(point) && salvaged.next() && salvaged.sequence() == sequence;
            long beginClockNanos = more ? salvaged.clockNanos() : point.clockNanos();
            byte[] preamble = point.preamble().get();
            queue.beginFile(
                    number, new FileHead(point.journalId(), sequence, beginClockNanos, point.clockNanos(), preamble));
            while (more) {
                queue.append(sequence++, salvaged.clockNanos(), salvaged.payloadAddress(), salvaged.payloadBytes());
                more = salvaged.next() && salvaged.sequence() == sequence;
            }
        }
    }

    /** A draft holds only copies. */
    private static void discard(Path folder, Disk disk) throws IOException {
        if (Files.isDirectory(folder)) {
            disk.delete(QueueMetadata.path(folder));
            for (int number : FileListing.of(folder).oldestFirst()) {
                disk.delete(FileNames.path(folder, number));
            }
            disk.delete(folder);
        }
    }
}
