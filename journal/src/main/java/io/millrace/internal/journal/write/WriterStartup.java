package io.millrace.internal.journal.write;

import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.format.AcknowledgedFile;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.QueueMetadata;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/**
 * Prepares a journal for a new writer, whether the last one closed it or was killed. Chronicle is never asked to mend or extend what
 * another process left: it gets a sealed newest file and begins a file of its own. A kill between any two steps
 * leaves a sound journal. The caller holds the directory's lock.
 */
final class WriterStartup {
    private WriterStartup() {}

    /** Returns the files that the journal has, if any. Changes nothing if it finds damage or too little space. */
    static JournalSurvey prepare(
            Path journalDir, Disk disk, DiskReserve reserve, Function<FileListing, JournalSurvey> surveyor) {
        try {
            if (!Files.isDirectory(journalDir)) {
                Files.createDirectories(journalDir);
            }
            FileListing listing = FileListing.of(journalDir);
            JournalSurvey survey = surveyor.apply(listing);
            survey.requireSound(journalDir, AcknowledgedFile.read(journalDir));
            reserve.check(0);

            JournalFile newest = survey.newest().orElse(null);
            int unfinished = newest == null ? 0 : newest.number() + 1;
            // The table may name the unfinished file, which would then count as missing.
            QueueMetadata.endAt(journalDir, disk, unfinished - 1);
            if (newest != null) {
                QueueFormat.seal(newest.path(), newest.bytes());
            }
            if (unfinished == listing.newest()) {
                disk.delete(listing.path(unfinished));
            }
            return survey;
        } catch (IOException e) {
            throw JournalException.cannot("open for writing the journal", journalDir, e);
        }
    }
}
