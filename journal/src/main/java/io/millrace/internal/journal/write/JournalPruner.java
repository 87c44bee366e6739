package io.millrace.internal.journal.write;

import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.QueueMetadata;
import io.millrace.internal.journal.format.StretchFile;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Deletes a journal's oldest files. It takes no lock and may run beside a writer and readers: a reader keeps the file
 * that it has open, and is told if the next has gone. It reads only the two ends of a file. One thread
 * at a time uses it.
 */
public final class JournalPruner {
    private final Path journalDir;
    private final Disk disk;

    /** A file that has a successor grows no more, so it is measured once, however long it is kept. */
    private final NavigableMap<Integer, Long> sealedBytes = new TreeMap<>();

    public JournalPruner(Path journalDir, Disk disk) {
        this.journalDir = journalDir;
        this.disk = disk;
    }

    /**
     * Finds the files whose entries all come before {@code neededSequence} and that either limit lets go. The newest
     * file that has a head always stays.
     *
     * @param keepSinceClockNanos a file may go if all its entries are older; {@code Long.MIN_VALUE} lets none go
     * @param keepBytes a file may go if those after it hold so much; {@code Long.MAX_VALUE} lets none go
     */
    public Surplus surplus(long neededSequence, long keepSinceClockNanos, long keepBytes) {
        FileListing listing = FileListing.of(journalDir);
        sealedBytes.headMap(listing.oldest()).clear();
        return new Surplus(listing, oldestKept(listing, neededSequence, keepSinceClockNanos, keepBytes));
    }

    /** Deletes the {@linkplain #surplus surplus} at once, and returns its files, without any whose head was damaged. */
    public static List<JournalFile> prune(
            Path journalDir, Disk disk, long neededSequence, long keepSinceClockNanos, long keepBytes) {
        Surplus surplus = new JournalPruner(journalDir, disk).surplus(neededSequence, keepSinceClockNanos, keepBytes);
        List<JournalFile> files = surplus.files();
        surplus.delete();
        return files;
    }

    /** The files that may go. */
    public final class Surplus {
        private final FileListing listing;
        private final int oldestKept;

        private Surplus(FileListing listing, int oldestKept) {
            this.listing = listing;
            this.oldestKept = oldestKept;
        }

        public boolean isEmpty() {
            return oldestKept == listing.oldest();
        }

        /** The bytes in use in them, to be asked before they are deleted. */
        public long bytes() {
            return listing.before(oldestKept).stream()
                    .mapToLong(number -> bytesOf(listing, number))
                    .sum();
        }

        /** Deletes them, oldest first. */
        public void delete() {
            if (isEmpty()) {
                return;
            }
            try {
                // That head is about to be the only record of where the journal stands, and may never have been forced.
                disk.forceFile(listing.path(oldestKept));
                QueueMetadata.beginAt(journalDir, oldestKept);
                for (int number : listing.before(oldestKept)) {
                    // One name at a time, so that a loss of power leaves no gap.
                    disk.forceDirectory(journalDir);
                    Files.deleteIfExists(StretchFile.beside(listing.path(number)));
                    disk.delete(listing.path(number));
                }
            } catch (IOException e) {
                throw JournalException.cannot("prune the journal", journalDir, e);
            }
        }

        private List<JournalFile> files() {
            return listing.before(oldestKept).stream()
                    .flatMap(number -> JournalSurvey.ends(listing, number).files().stream())
                    .toList();
        }
    }

    private int oldestKept(FileListing listing, long neededSequence, long keepSinceClockNanos, long keepBytes) {
        int oldestKept = listing.oldest();
        int oldestWithinBytes = oldestWithin(listing, keepBytes);
        // A file's head tells where those before it end, even if they are damaged.
        for (int number : listing.oldestFirst()) {
            FileHead head = number == listing.oldest() ? null : listing.headIfSound(number);
            if (head == null) {
                continue;
            }
            boolean limitsAllow = number <= oldestWithinBytes || head.previousClockNanos() < keepSinceClockNanos;
            if (head.firstSequence() > neededSequence || !limitsAllow) {
                break;
            }
            oldestKept = number;
        }
        return oldestKept;
    }

    private int oldestWithin(FileListing listing, long keepBytes) {
        if (keepBytes == Long.MAX_VALUE) {
            return -1;
        }
        long bytes = 0;
        for (int number : listing.newestFirst()) {
            bytes += bytesOf(listing, number);
            if (bytes >= keepBytes) {
                return number;
            }
        }
        return -1;
    }

    private long bytesOf(FileListing listing, int number) {
        Long known = sealedBytes.get(number);
        if (known != null) {
            return known;
        }
        long bytes = JournalSurvey.ends(listing, number).bytes();
        if (number < listing.newest()) {
            sealedBytes.put(number, bytes);
        }
        return bytes;
    }
}
