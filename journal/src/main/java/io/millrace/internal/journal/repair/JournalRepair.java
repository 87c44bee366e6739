package io.millrace.internal.journal.repair;

import io.millrace.internal.journal.Damage;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.format.AcknowledgedFile;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Repairs a damaged journal. It keeps the one run of intact files around the newest {@link RecoveryPoint} that the entries still
 * reach, and moves all else to the {@link SetAsideFolder}. If it is killed at any step, running it again gives the same result.
 */
public final class JournalRepair {
    private final Path journalDir;
    private final Disk disk;
    private final List<String> report = new ArrayList<>();

    /** The last entry of which anything was found, in the journal or beyond its damage. */
    private long lastSeenSequence;

    private long lastSeenClockNanos;

    /**
     * What a repair left.
     *
     * @param report what was wrong, what was set aside and what is lost; empty if nothing was changed
     * @param lostInput whether entries after {@code lastSequence} may once have been journaled
     */
    public record Outcome(long firstSequence, long lastSequence, boolean lostInput, List<String> report) {}

    private JournalRepair(Path journalDir, Disk disk) {
        this.journalDir = journalDir;
        this.disk = disk;
    }

    /**
     * Reads and checks the whole journal, and mends it.
     *
     * @param points newest first; the journal's first entry serves as one more
     * @throws JournalException with nothing changed, if there is no recovery point and the journal's beginning is lost
     */
    public static Outcome run(DirectoryLock lock, Path journalDir, Disk disk, List<RecoveryPoint> points) {
        return lock.change(journalDir, "repair the journal", () -> new JournalRepair(journalDir, disk).mend(points));
    }

    private Outcome mend(List<RecoveryPoint> points) throws IOException {
        FileListing listing = FileListing.of(journalDir);
        JournalSurvey before = JournalSurvey.from(listing, listing.oldest());
        before.damage().forEach(this::noteDamage);
        if (!points.isEmpty()) {
            RecoveryPoint newest = points.get(0);
            if (before.journalId().isPresent() && listing.newestStartingBy(Long.MAX_VALUE, newest.journalId()) < 0) {
                throw new JournalException("The checkpoints are of another journal than " + journalDir
                        + ", so nothing was changed. Restore the two from one copy.");
            }
            see(newest.sequence(), newest.clockNanos());
            if (before.damage().isEmpty()) {
                before.shortOf(journalDir, newest.sequence()).ifPresent(this::noteDamage);
            }
        }
        seeLastEntry(listing);
        long acknowledged = AcknowledgedFile.read(journalDir);
        see(acknowledged, Long.MIN_VALUE);
        if (report.isEmpty()) {
            before.shortOf(journalDir, acknowledged).ifPresent(this::noteDamage);
        }
        FileHead oldest = listing.headIfSound(listing.oldest());
        boolean endIsMissing = listing.newest() < 0 || SalvagedEntries.lacksItsEnd(listing.path(listing.newest()));

        int anchor = anchor(listing, points);
        boolean beganAnew = anchor > listing.newest();
        FileListing now = FileListing.of(journalDir);
        JournalSurvey tail = JournalSurvey.from(now, anchor);
        boolean cut = !tail.damage().isEmpty();
        if (cut) {
            JournalTruncation.at(journalDir, disk, tail, tail.damage().get(0)).forEach(this::noteSetAside);
        }
        for (int number : now.before(startOfStretch(now, anchor))) {
            noteSetAside(SetAsideFolder.move(now.path(number), disk));
        }
        if (!report.isEmpty()) {
            AcknowledgedFile.forget(journalDir, disk);
        }
        return conclude(oldest == null ? 1 : oldest.firstSequence(), cut || beganAnew || endIsMissing);
    }

    /** Returns the number of the file from which the engine will resume, and rebuilds that file if it must. */
    private int anchor(FileListing listing, List<RecoveryPoint> points) throws IOException {
        for (RecoveryPoint point : points) {
            if (point.sequence() == 0) {
                break;
            }
            int holder = listing.newestStartingBy(point.sequence() + 1, point.journalId());
            if (holder >= 0 && soundUpTo(listing, holder) >= point.sequence()) {
                return holder;
            }
            int damaged = damagedFileWith(listing, point, holder);
            if (damaged >= 0) {
                return rebuild(damaged, point);
            }
        }
        RecoveryPoint newest = points.isEmpty() ? null : points.get(0);
        int first = listing.newestStartingBy(1, newest == null ? null : newest.journalId());
        if (first >= 0 && (newest == null || newest.sequence() == 0 || soundUpTo(listing, first) > 0)) {
            return first;
        }
        if (newest == null) {
            throw new JournalException("The journal " + journalDir + " no longer has its beginning, and there is no"
                    + " sound checkpoint to go on from, so nothing was changed. Restore either from a copy, or begin a"
                    + " new directory from a savepoint.");
        }
        return rebuild(listing.newest() + 1, newest);
    }

    private static long soundUpTo(FileListing listing, int number) {
        return JournalSurvey.whole(listing, number)
                .newest()
                .map(JournalFile::lastSequence)
                .orElse(-1L);
    }

    /** The file in which a recovery point's entry lies sound beyond damage, or -1. It may be one that has lost its head. */
    private int damagedFileWith(FileListing listing, RecoveryPoint point, int holder) {
        for (int number : listing.oldestFirst()) {
            if (number == holder || (number > holder && listing.headIfSound(number) == null)) {
                try (SalvagedEntries salvaged = new SalvagedEntries(listing.path(number))) {
                    if (salvaged.find(point)) {
                        return number;
                    }
                }
            }
        }
        return -1;
    }

    private int rebuild(int number, RecoveryPoint point) throws IOException {
        SegmentRebuilder.at(journalDir, disk, number, point).ifPresent(this::noteSetAside);
        report.add("Began " + FileNames.path(journalDir, number) + " anew, after the checkpoint at entry "
                + point.sequence() + ".");
        return number;
    }

    private static int startOfStretch(FileListing listing, int anchor) {
        int start = anchor;
        while (start > listing.oldest()
                && leadsTo(JournalSurvey.whole(listing, start - 1), listing.headIfSound(start))) {
            start--;
        }
        return start;
    }

    private static boolean leadsTo(JournalSurvey file, @Nullable FileHead next) {

        return next != null
                && file.damage().isEmpty()
                && file.journalId().equals(Optional.of(next.journalId()))
                && file.files().get(0).lastSequence() + 1 == next.firstSequence();
    }

    private void noteDamage(Damage fault) {
        report.add("Found " + fault.describe() + ".");
    }

    private void noteSetAside(Path kept) {
        report.add("Set aside " + kept + ".");
    }

    private void seeLastEntry(FileListing listing) {
        for (int number : listing.newestFirst()) {
            boolean found = false;
            try (SalvagedEntries salvaged = new SalvagedEntries(listing.path(number))) {
                while (salvaged.next()) {
                    found = true;
                    see(salvaged.sequence(), salvaged.clockNanos());
                }
            }
            if (found) {
                return;
            }
        }
    }

    private void see(long sequence, long clockNanos) {
        if (sequence > lastSeenSequence) {
            lastSeenSequence = sequence;
            lastSeenClockNanos = clockNanos;
        }
    }

    private Outcome conclude(long firstSequenceBefore, boolean endWasDamaged) {
        List<JournalFile> files = JournalSurvey.skim(FileListing.of(journalDir)).files();
        JournalFile first = files.get(0);
        JournalFile last = files.get(files.size() - 1);
        if (report.isEmpty()) {
            return new Outcome(first.firstSequence(), last.lastSequence(), false, List.of());
        }
        if (first.firstSequence() > firstSequenceBefore) {
            report.add("Lost history: entries up to " + (first.firstSequence() - 1)
                    + " can no longer be replayed, and the journal begins at "
                    + entry(first.firstSequence(), first.firstClockNanos()) + ". A checkpoint has their effect.");
        }
        String end = "The journal ends at " + entry(last.lastSequence(), last.lastClockNanos()) + ".";
        boolean knownLoss = lastSeenSequence > last.lastSequence();
        if (knownLoss) {
            report.add("Lost input: entries " + (last.lastSequence() + 1) + " to " + lastSeenSequence
                    + clock(lastSeenClockNanos) + ", and any after them that left no trace. " + end);
        } else if (endWasDamaged) {
            report.add("Lost input: any entries after " + last.lastSequence() + "; none can be read. " + end);
        }
        return new Outcome(first.firstSequence(), last.lastSequence(), knownLoss || endWasDamaged, List.copyOf(report));
    }

    private static String entry(long sequence, long clockNanos) {
        return "entry " + sequence + clock(clockNanos);
    }

    private static String clock(long clockNanos) {
        return clockNanos == Long.MIN_VALUE ? "" : " (clock " + Instant.EPOCH.plusNanos(clockNanos) + ")";
    }
}
