package io.millrace.internal.journal.read;

import io.millrace.internal.journal.Damage;
import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.format.AcknowledgedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A report of a journal's files and of any damage in them. Like a cursor, it writes nothing and may run beside a writer. */
public final class JournalSurvey {
    private final List<JournalFile> files = new ArrayList<>();
    private final List<Damage> damage = new ArrayList<>();
    private @Nullable UUID journalId;
    private long lastSoundSequence;

    private JournalSurvey(FileListing listing, int first, int firstReadWhole, int last) {
        boolean followsSoundFile = false;
        int number = first;
        while (number <= last) {
            try (EntryReader file = listing.open(number, lastSoundSequence)) {
                if (file == null) {
                    break;
                }
                checkPlace(file, followsSoundFile);
                readEntries(file, number < firstReadWhole);
                followsSoundFile = true;
                number++;
            } catch (JournalDamageException e) {
                damage.add(e.damage());
                followsSoundFile = false;
                number = listing.after(number);
            } catch (PrunedException e) {
                files.clear();
                followsSoundFile = false;
                number++;
            }
        }
    }

    /**
     * Reads and checks every entry. After damage it goes on with the next file.
     *
     * @throws JournalException if there is no journal
     */
    public static JournalSurvey of(Path journalDir) {
        // First, since a writer may be going on.
        long acknowledged = AcknowledgedFile.read(journalDir);
        FileListing listing = FileListing.of(journalDir);
        JournalSurvey survey = from(listing, listing.oldest());
        if (survey.files.isEmpty() && survey.damage.isEmpty()) {
            throw FileListing.noJournal(journalDir);
        }
        if (survey.damage.isEmpty()) {
            survey.shortOf(journalDir, acknowledged).ifPresent(survey.damage::add);
        }
        return survey;
    }

    /** Reads the newest entries' file whole, but only the two ends of each file before it. */
    public static JournalSurvey skim(FileListing listing) {
        return new JournalSurvey(listing, listing.oldest(), newestWithEntries(listing), listing.newest());
    }

    /** Reads only the two ends of each file. */
    public static JournalSurvey ends(FileListing listing) {
        return new JournalSurvey(listing, listing.oldest(), listing.newest() + 1, listing.newest());
    }

    /** Reads one file and all after it whole. */
    public static JournalSurvey from(FileListing listing, int first) {
        return new JournalSurvey(listing, first, first, listing.newest());
    }

    /** Reads one file whole. */
    public static JournalSurvey whole(FileListing listing, int number) {
        return new JournalSurvey(listing, number, number, number);
    }

    /** Reads the two ends of one file. */
    public static JournalSurvey ends(FileListing listing, int number) {
        return new JournalSurvey(listing, number, number + 1, number);
    }

    /** The fault of a journal that ends before an entry which it is known to have had. */
    public Optional<Damage> shortOf(Path journalDir, long sequence) {
        if (lastSoundSequence >= sequence) {
            return Optional.empty();
        }
        Path file = newest().map(JournalFile::path).orElse(journalDir);
        return Optional.of(
                new Damage(file, lastSoundSequence, "the journal ends here, though it once reached entry " + sequence));
    }

    /** Throws if it found damage, or if the journal ends before an entry which it is known to have had. */
    public void requireSound(Path journalDir, long sequence) {
        Damage fault = damage.isEmpty() ? shortOf(journalDir, sequence).orElse(null) : damage.get(0);
        if (fault != null) {
            throw new JournalDamageException(fault);
        }
    }

    /** The files whose heads are sound, oldest first. */
    public List<JournalFile> files() {
        return List.copyOf(files);
    }

    /** The last of the {@link #files}. */
    public Optional<JournalFile> newest() {
        return files.isEmpty() ? Optional.empty() : Optional.of(files.get(files.size() - 1));
    }

    /** The bytes in use in the {@link #files}. */
    public long bytes() {
        return files.stream().mapToLong(JournalFile::bytes).sum();
    }

    /** The first fault in each damaged file, and the missing files, oldest first. */
    public List<Damage> damage() {
        return List.copyOf(damage);
    }

    /** The journal's id, unless no file has a sound head. */
    public Optional<UUID> journalId() {
        return Optional.ofNullable(journalId);
    }

    private static int newestWithEntries(FileListing listing) {
        for (int number : listing.newestFirst()) {
            try (EntryReader file = listing.open(number, 0)) {
                if (file != null && file.next()) {
                    return number;
                }
            } catch (JournalDamageException | PrunedException e) {
                return number;
            }
        }
        return 0;
    }

    private void checkPlace(EntryReader file, boolean followsSoundFile) {
        if (journalId == null) {
            journalId = file.head().journalId();
        }
        file.checkBelongsTo(journalId, lastSoundSequence);
        if (followsSoundFile) {
            file.checkFollows(lastSoundSequence);
        }
    }

    private void readEntries(EntryReader file, boolean endsOnly) {
        long firstClockNanos = file.clockNanos();
        try {
            boolean more = file.next();
            firstClockNanos = file.clockNanos();
            if (endsOnly) {
                file.skipToLast();
            }
            while (more) {
                more = file.next();
            }
        } finally {
            lastSoundSequence = file.sequence();
            files.add(file.describe(firstClockNanos));
        }
    }
}
