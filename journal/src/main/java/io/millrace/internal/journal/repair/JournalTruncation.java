package io.millrace.internal.journal.repair;

import io.millrace.internal.journal.Damage;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.format.QueueMetadata;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.FilePrefix;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Truncates a journal at a fault. Files are removed newest first and the damaged one last, so after a kill the next attempt finds
 * the same fault. The caller holds the directory's lock.
 */
final class JournalTruncation {
    static final String DRAFT_NAME = "draft.tmp";

    private JournalTruncation() {}

    /** The last file that a cut at a fault keeps, if it keeps any. */
    static @Nullable JournalFile lastKept(JournalSurvey survey, Damage fault) {
        int number = FileNames.number(fault.file());
        return survey.files().stream()
                .filter(file -> file.number() <= number)
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    /** Sets aside all that lies at and after one of a survey's faults, and returns where it is now, oldest first. */
    static List<Path> at(Path journalDir, Disk disk, JournalSurvey survey, Damage fault) throws IOException {
        JournalFile last = lastKept(survey, fault);
        int lastNumber = last == null ? -1 : last.number();
        // The table would call the files that go missing.
        disk.delete(QueueMetadata.path(journalDir));
        disk.forceDirectory(journalDir);
        List<Path> setAside = new ArrayList<>();
        for (int number : FileListing.of(journalDir).newestFirst()) {
            if (number > lastNumber) {
                setAside.add(0, SetAsideFolder.move(FileNames.path(journalDir, number), disk));
            }
        }
        if (last != null && last.path().equals(fault.file())) {
            setAside.add(0, shorten(journalDir, disk, last));
        }
        return setAside;
    }

    /** Replaces a file with a copy of its sound part. Cutting it in place would fault a reader that has it mapped. */
    private static Path shorten(Path journalDir, Disk disk, JournalFile file) throws IOException {
        Path draft = journalDir.resolve(DRAFT_NAME);
        try (FileChannel in = FileChannel.open(file.path());
                FileChannel out = disk.create(draft)) {
            // A file that is cut short may lack the padding of its last entry.
            long bytes = Math.min(file.bytes(), in.size());
            for (long done = 0; done < bytes; ) {
                done += in.transferTo(done, bytes - done, out);
            }
            new FilePrefix(file.bytes(), file.lastEntryPosition(), 0).seal(out);
        }
        disk.forceFile(draft);
        Path original = SetAsideFolder.keep(file.path(), disk);
        disk.move(draft, file.path());
        disk.forceDirectory(journalDir);
        return original;
    }
}
