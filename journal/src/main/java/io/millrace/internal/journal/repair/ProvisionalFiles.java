package io.millrace.internal.journal.repair;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.format.AcknowledgedFile;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.QueueMetadata;
import io.millrace.internal.journal.read.FileListing;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The newest files of a journal, where their preambles mark them as provisional: the next start removes them. */
public record ProvisionalFiles(Path journalDir, FileListing listing, int firstFile, FileHead head) {

    /** Empty unless the newest file with a sound head is marked. */
    public static Optional<ProvisionalFiles> find(Path journalDir, Predicate<byte[]> isMarked) {
        FileListing listing = FileListing.of(journalDir);
        ProvisionalFiles found = null;
        for (int number : listing.newestFirst()) {
            FileHead head = listing.headIfSound(number);
            if (head != null && !isMarked.test(head.preamble())) {
                break;
            }
            found = head == null ? found : new ProvisionalFiles(journalDir, listing, number, head);
        }
        return Optional.ofNullable(found);
    }

    /** The number of its first entry. */
    public long firstSequence() {
        return head.firstSequence();
    }

    /**
     * Deletes the files, newest first, so that a kill leaves the rest for the next try to find.
     *
     * @param unmark makes the preamble of the empty file that takes their place, if all before them have been pruned
     */
    public void drop(DirectoryLock lock, Disk disk, UnaryOperator<byte[]> unmark) {
        lock.change(journalDir, "take back the end of the journal", () -> {
            AcknowledgedFile.forget(journalDir, disk);
            // The table would call the files missing.
            disk.delete(QueueMetadata.path(journalDir));
            disk.forceDirectory(journalDir);
            for (int number : listing.newestFirst()) {
                if (number >= firstFile && number > listing.oldest()) {
                    disk.delete(listing.path(number));
                    disk.forceDirectory(journalDir);
                }
            }
            if (firstFile == listing.oldest()) {
                RecoveryPoint start = new RecoveryPoint(
                        head.journalId(),
                        head.firstSequence() - 1,
                        head.previousClockNanos(),
                        () -> unmark.apply(head.preamble()));
                SegmentRebuilder.at(journalDir, disk, firstFile, start);
            }
            return firstFile;
        });
    }
}
