package io.millrace.internal.journal.write;

import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.read.FileListing;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Forces to disk (fsync) the files that a writer has written since the last force. Any thread may call it; appends never wait for it. */
final class FileForcer {
    private final Path journalDir;
    private final Disk disk;

    /** At first the oldest file, since a killed writer may have forced none of its own. */
    private int oldestUnforcedFile;

    private int newestListedFile = -1;
    private long forcedSequence = -1;
    private @Nullable IOException failure;

    FileForcer(Path journalDir, Disk disk, int oldestFile) {
        this.journalDir = journalDir;
        this.disk = disk;
        oldestUnforcedFile = oldestFile;
    }

    /** Makes entries durable up to a sequence that lies in or before a file, and returns the durable sequence. */
    synchronized long force(long sequence, int newestFile) {
        if (failure == null && sequence > forcedSequence) {
            try {
                forceFiles(newestFile);
                forceNames(newestFile);
                forcedSequence = sequence;
            } catch (IOException e) {
                // The kernel drops the pages that it failed to write, so a second try could succeed and mean nothing.
                failure = e;
            }
        }
        if (failure != null) {
            throw JournalException.cannot("force to disk the journal", journalDir, failure);
        }
        return forcedSequence;
    }

    private void forceFiles(int newestFile) throws IOException {
        for (int number = oldestUnforcedFile; number <= newestFile; number++) {
            try {
                disk.forceFile(FileNames.path(journalDir, number));
            } catch (NoSuchFileException e) {
                boolean pruned = FileListing.of(journalDir).oldest() > number;
                if (!pruned) {
                    throw e;
                }
            }
        }
        oldestUnforcedFile = newestFile;
    }

    private void forceNames(int newestFile) throws IOException {
        if (newestFile > newestListedFile) {
            disk.forceDirectory(journalDir);
            Path parent = journalDir.toAbsolutePath().getParent();
            if (newestListedFile < 0 && parent != null) {
                disk.forceDirectory(parent);
            }
            newestListedFile = newestFile;
        }
    }
}
