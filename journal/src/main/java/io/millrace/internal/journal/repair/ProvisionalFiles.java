package io.millrace.internal.journal.repair;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.format.AcknowledgedFile;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.QueueMetadata;
import io.millrace.internal.journal.format.StretchFile;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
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
     * Deletes the files, newest first, so that a kill leaves the rest for the next try to find. An empty one takes the place of the first: a
     * Chronicle tailer that has read it will go on to the next number, and would miss entries that came under the same.
     *
     * @param unmark makes the preamble of that empty file
     */
    public void drop(DirectoryLock lock, Disk disk, UnaryOperator<byte[]> unmark) {
        lock.change(journalDir, "take back the end of the journal", () -> {
            AcknowledgedFile.forget(journalDir, disk);
            // The table would call the files missing.
            QueueMetadata.endAt(journalDir, disk, firstFile);
            disk.forceDirectory(journalDir);
            for (int number : listing.newestFirst()) {
                if (number > firstFile) {
                    disk.delete(listing.path(number));
                    disk.forceDirectory(journalDir);
                }
            }
            empty(disk, unmark.apply(head.preamble()));
            return firstFile;
        });
    }

    private void empty(Disk disk, byte[] preamble) throws IOException {
        Path file = listing.path(firstFile);
        for (JournalFile read :
                JournalSurvey.ends(FileListing.of(journalDir), firstFile).files()) {
            QueueFormat.seal(file, read.bytes());
        }
        long clockNanos = head.previousClockNanos();
        byte[] newHead =
                new FileHead(head.journalId(), head.firstSequence(), clockNanos, clockNanos, preamble).toBytes();
        int end = QueueFormat.HEAD_POSITION + QueueFormat.framedBytes(newHead.length);
        ByteBuffer content = ByteBuffer.allocate(end + QueueFormat.LENGTH_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        try (InputStream in = Files.newInputStream(file)) {
            content.put(in.readNBytes(QueueFormat.HEAD_POSITION));
        }
        content.putInt(newHead.length).put(newHead).putInt(end, QueueFormat.END_MARK);
        content.putLong(QueueFormat.LAST_DOCUMENT_OFFSET, QueueFormat.HEAD_POSITION)
                .putLong(QueueFormat.LAST_DOCUMENT_OFFSET + Long.BYTES, 0);
        Path draft = journalDir.resolve(JournalTruncation.DRAFT_NAME);
        disk.write(draft, content.array());
        disk.forceFile(draft);
        Files.deleteIfExists(StretchFile.beside(file));
        disk.move(draft, file);
        disk.forceDirectory(journalDir);
    }
}
