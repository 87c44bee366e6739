package io.millrace;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Repair;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.entry.EntryCursor;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.recovery.PruneLimits;
import io.millrace.internal.runtime.JvmFlags;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Looks after the directory of a run: drops old journal files, and sets damage aside. Any thread may call it. Pruning may go on beside a
 * running engine, and a repair may not. {@link EngineBuilder#retain} has an engine prune by itself.
 */
public final class JournalCare {
    /** What pruning removed. */
    public sealed interface Pruned permits PrunedFiles {
        /** How many journal files. */
        int files();

        /** How much they held. */
        long bytes();

        /** The entry with which the journal now begins. */
        long firstSequence();
    }

    record PrunedFiles(int files, long bytes, long firstSequence) implements Pruned {}

    private JournalCare() {}

    /**
     * Deletes the journal files whose entries are all more than so long before the newest checkpoint, on the journal
     * clock. What any checkpoint needs stays, and with no sound checkpoint everything does. An engine may be running.
     *
     * @param keep how much history to keep; zero keeps only what checkpoints need
     * @return what was removed
     * @throws MillraceException if there is no journal
     */
    public static Pruned prune(Path runDirectory, Duration keep) {
        if (keep.isNegative()) {
            throw new IllegalArgumentException("The time to keep cannot be negative, and is " + keep + ".");
        }
        return prune(runDirectory, new PruneLimits(TimeUnit.NANOSECONDS.convert(keep), Long.MAX_VALUE));
    }

    /**
     * As {@link #prune(Path, Duration)}, but deletes the files that lie wholly before the newest so many bytes.
     *
     * @return what was removed
     */
    public static Pruned prune(Path runDirectory, long keepBytes) {
        if (keepBytes < 0) {
            throw new IllegalArgumentException("The bytes to keep cannot be negative, and are " + keepBytes + ".");
        }
        return prune(runDirectory, new PruneLimits(Long.MAX_VALUE, keepBytes));
    }

    private static Pruned prune(Path runDirectory, PruneLimits retention) {
        JvmFlags.check();
        RunDirectory directory = new RunDirectory(runDirectory);
        return EntryCursor.translated(() -> {
            try (JournalCursor journal = JournalCursor.open(directory.journal())) {
                List<JournalFile> deleted = retention.prune(directory, journal.journalId(), Disk.REAL);
                long bytes = deleted.stream().mapToLong(JournalFile::bytes).sum();
                return new PrunedFiles(deleted.size(), bytes, journal.firstSequence());
            }
        });
    }

    /**
     * Moves what is damaged into {@code set-aside} folders, so that an engine can start. It deletes no data, and if it is
     * stopped it can be run again.
     *
     * <ul>
     *   <li>A damaged checkpoint or savepoint is set aside.
     *   <li>Damage before a sound checkpoint costs only history: the journal then begins after the damage.
     *   <li>Other damage costs input: the journal ends there, and the checkpoints beyond are set aside. If that would
     *       leave nothing to recover from, the journal begins anew after the newest sound checkpoint.
     * </ul>
     *
     * @return lines that say what was wrong, what is now where, what is lost and what to do; none if all was sound
     * @throws MillraceException with nothing changed, if the directory is in use, or has neither a sound checkpoint nor
     *     its journal's beginning
     */
    public static List<String> repair(Path runDirectory) {
        JvmFlags.check();
        return EntryCursor.translated(() -> Repair.run(new RunDirectory(runDirectory), Disk.REAL));
    }
}
