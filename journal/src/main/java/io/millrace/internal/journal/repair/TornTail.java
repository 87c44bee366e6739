package io.millrace.internal.journal.repair;

import io.millrace.internal.journal.Damage;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.format.AcknowledgedFile;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Removes the torn end that a loss of power can leave. Entries that were never forced to disk may have stale or missing pages and
 * files, so the journal is cut at the first fault among them.
 */
public final class TornTail {
    private TornTail() {}

    /**
     * Reads from the file that holds the last entry known to be durable, and sets aside all from the first fault on. It
     * does nothing to a journal that is sound from there, or to a directory that has none yet.
     *
     * @return a warning that says what was set aside, and where
     * @throws JournalDamageException if the fault, or the journal's end, comes before that entry's end, or takes one that was
     *     acknowledged in sync mode
     */
    public static Optional<String> setAside(DirectoryLock lock, Path journalDir, Disk disk, long durableSequence) {
        return lock.change(
                journalDir, "set aside the torn end of the journal", () -> mend(journalDir, disk, durableSequence));
    }

    /**
     * In sync mode an entry is forced before its writer adds another. So a sound entry beyond a fault shows that the fault is no torn
     * write, even where a loss of power has left the note of acknowledgements behind.
     */
    private static boolean takesAcknowledged(Path journalDir, FileListing listing, Damage fault) {
        if (!AcknowledgedFile.exists(journalDir)) {
            return false;
        }
        if (AcknowledgedFile.read(journalDir) > fault.lastSoundSequence()) {
            return true;
        }
        for (int number = FileNames.number(fault.file()); number <= listing.newest(); number++) {
            try (SalvagedEntries salvaged = new SalvagedEntries(listing.path(number))) {
                while (salvaged.next()) {
                    if (salvaged.sequence() > fault.lastSoundSequence()) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static Optional<String> mend(Path journalDir, Disk disk, long durableSequence) throws IOException {
        FileListing listing = FileListing.of(journalDir);
        int first = Math.max(listing.oldest(), listing.newestStartingBy(durableSequence, null));
        JournalSurvey survey = JournalSurvey.from(listing, first);
        if (survey.damage().isEmpty()) {
            survey.requireSound(journalDir, durableSequence);
            return Optional.empty();
        }
        Damage fault = survey.damage().get(0);
        boolean losesItsPlace = listing.oldest() > 0 && JournalTruncation.lastKept(survey, fault) == null;
        if (fault.lastSoundSequence() < durableSequence
                || losesItsPlace
                || takesAcknowledged(journalDir, listing, fault)) {
            throw new JournalDamageException(fault);
        }
        List<Path> setAside = JournalTruncation.at(journalDir, disk, survey, fault);
        return Optional.of("The journal's end is torn, as after a loss of power: " + fault.describe()
                + ". It goes on after entry " + fault.lastSoundSequence() + "; any later input must come again. "
                + (setAside.isEmpty()
                        ? "There was nothing to set aside."
                        : setAside.stream().map(Path::toString).collect(Collectors.joining(", ", "Set aside: ", "."))));
    }
}
