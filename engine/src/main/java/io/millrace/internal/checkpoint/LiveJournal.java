package io.millrace.internal.checkpoint;

import io.millrace.error.MillraceException;
import io.millrace.internal.entry.EntryCursor;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.Damage;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFollower;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Follows the journal of a run that may be going on in another process. It reads a provisional end only if asked to, and then only once
 * that is whole, since the run's next start would take back half of one. For one thread.
 */
public final class LiveJournal {
    private static final long END_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final RunDirectory directory;
    private final JournalCursor cursor;
    private final JournalFollower follower;
    private final boolean takesProvisionalEnd;
    private long nextEndLookNanos = System.nanoTime();
    private boolean isInProvisionalEnd;

    /** Follows from where a cursor stands, which the caller still owns. */
    public LiveJournal(RunDirectory directory, JournalCursor cursor, boolean takesProvisionalEnd) {
        this.directory = directory;
        this.cursor = cursor;
        this.follower = follower(directory, cursor);
        this.takesProvisionalEnd = takesProvisionalEnd;
    }

    /** A follower that reads no provisional end. It waits at damage after the newest checkpoint, since recovery would set that aside. */
    public static JournalFollower follower(RunDirectory directory, JournalCursor cursor) {
        return new JournalFollower(
                cursor, preamble -> JournalCatalog.decode(preamble).isProvisional(), () -> durableSequence(directory));
    }

    private static long durableSequence(RunDirectory directory) {
        return Inventory.readable(directory).stream()
                .filter(manifest -> !manifest.isProvisional())
                .mapToLong(Manifest::sequence)
                .max()
                .orElse(0);
    }

    /** As {@link JournalFollower#next}. */
    public boolean next() {
        if (follower.next()) {
            return true;
        } else if (!takesProvisionalEnd || !follower.isAtProvisionalEnd() || !isEndWhole()) {
            return false;
        }
        follower.enterProvisionalEnd();
        isInProvisionalEnd = true;
        return follower.next();
    }

    private boolean isEndWhole() {
        if (System.nanoTime() - nextEndLookNanos < 0) {
            return false;
        }
        nextEndLookNanos = System.nanoTime() + END_LOOK_NANOS;
        try (EntryCursor end = EntryCursor.open(directory.journal())) {
            end.seek(cursor.sequence() + 1);
            boolean more = end.catalog().isProvisional();
            while (more && !end.catalog().isFinished()) {
                more = end.next();
            }
            return more;
        } catch (MillraceException | JournalException beingTakenBack) {
            return false;
        }
    }

    /** Whether the current entry is part of a provisional end. */
    public boolean isInProvisionalEnd() {
        return isInProvisionalEnd;
    }

    /** As {@link JournalFollower#tornTail}. */
    public Optional<Damage> tornTail() {
        return follower.tornTail();
    }

    /** As {@link JournalFollower#pause}. */
    public void pause() {
        follower.pause();
    }
}
