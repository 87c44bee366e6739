package io.millrace.internal.journal.read;

import io.millrace.internal.journal.Damage;
import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.FileNames;
import java.io.File;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Moves a {@link JournalCursor} along a journal that another process is writing, across its files and the writer's restarts. It takes no
 * lock and writes nothing. It reads only what a restart keeps, so it waits at a torn tail and before a provisional end until the writer's
 * next start has removed them. For one thread.
 *
 * <pre>{@code
 * while (running) {
 *     if (follower.next()) {
 *         use(cursor);
 *     } else {
 *         follower.pause();
 *     }
 * }
 * }</pre>
 */
public final class JournalFollower {
    /** The time between looks at the directory, while nothing in the current file calls for one. */
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Likewise, while only a change in the directory can let it go on. */
    private static final long BLOCKED_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private static final long YIELDING_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
    private static final long LONGEST_PARK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** A park lasts this fraction of the silence so far, which is thus the most that it adds to an entry's latency. */
    private static final int SILENCE_PER_PARK = 32;

    private final JournalCursor cursor;
    private final Predicate<byte[]> isProvisional;
    private final LongSupplier durableSequence;

    /** Where the file after the current one will lie; null until the first look. A {@code File} is tested without allocating. */
    private @Nullable File nextFile;

    private @Nullable Damage tornTail;
    private boolean isAtProvisionalEnd;
    private boolean entersProvisionalEnd;
    private long lookedNanos;
    private boolean isSilent;
    private long silentSinceNanos;

    /**
     * Follows from where a cursor stands. The caller still owns the cursor, and reads each entry from it, but does not move it.
     *
     * @param isProvisional whether a file with this preamble is taken back by the next start
     * @param durableSequence the last entry that is known to have been forced. Damage up to there is no torn tail.
     */
    public JournalFollower(JournalCursor cursor, Predicate<byte[]> isProvisional, LongSupplier durableSequence) {
        this.cursor = cursor;
        this.isProvisional = isProvisional;
        this.durableSequence = durableSequence;
    }

    /**
     * Moves the cursor to the next entry, or returns false if there is none for now. It does not wait, and is cheap enough to poll.
     *
     * @throws JournalException if the next entry has been pruned, or is damaged though it was durable, or if the current one has been cut off
     */
    public boolean next() {
        boolean found;
        try {
            found = (nextFile != null && !isBlocked() && cursor.nextInFile()) || (isLookDue() && lookPastTornTail());
        } catch (JournalDamageException e) {
            if (tornTail != null) {
                throw e;
            }
            // It is judged at the next look, since a starting writer may be removing files just now.
            tornTail = e.damage();
            found = false;
        }
        isSilent &= !found;
        return found;
    }

    private boolean isBlocked() {
        return isAtProvisionalEnd || tornTail != null;
    }

    private boolean isLookDue() {
        return nextFile == null
                || System.nanoTime() - lookedNanos >= (isBlocked() ? BLOCKED_LOOK_NANOS : LOOK_NANOS)
                || (!isBlocked() && cursor.file().isAtEndMark() && nextFile.exists());
    }

    private boolean lookPastTornTail() {
        if (tornTail == null) {
            return nextNow();
        }
        // In this order, a checkpoint of the next start comes with that start's removal of the damage.
        long durable = durableSequence.getAsLong();
        try {
            return nextNow();
        } catch (JournalDamageException e) {
            if (cursor.sequence() < durable) {
                throw e;
            }
            tornTail = e.damage();
            return false;
        }
    }

    /**
     * Like {@link #next}, but it looks at the directory at once, and throws all damage. For a caller that holds the directory's lock, false
     * thus means that the journal has no more.
     */
    public boolean nextNow() {
        lookedNanos = System.nanoTime();
        try {
            cursor.refresh();
            isAtProvisionalEnd = false;
            // A seek may have left the cursor in a provisional file.
            boolean found =
                    mayRead(cursor.file().head()) && (cursor.nextInFile() || cursor.nextAcrossFiles(this::mayRead));
            tornTail = null;
            return found;
        } finally {
            nextFile = FileNames.path(cursor.directory(), cursor.file().number() + 1)
                    .toFile();
        }
    }

    private boolean mayRead(FileHead head) {
        isAtProvisionalEnd = !entersProvisionalEnd && isProvisional.test(head.preamble());
        return !isAtProvisionalEnd;
    }

    /** Lets time pass after {@link #next} has found nothing: a moment at first, and up to 2 ms after a long silence. An interrupt ends it. */
    public void pause() {
        long nowNanos = System.nanoTime();
        if (!isSilent) {
            isSilent = true;
            silentSinceNanos = nowNanos;
        }
        long silentNanos = nowNanos - silentSinceNanos;
        if (silentNanos < YIELDING_NANOS) {
            YieldingIdleStrategy.INSTANCE.idle();
        } else {
            LockSupport.parkNanos(Math.min(silentNanos / SILENCE_PER_PARK, LONGEST_PARK_NANOS));
        }
    }

    /** Whether it waits before a provisional end. */
    public boolean isAtProvisionalEnd() {
        return isAtProvisionalEnd;
    }

    /** Has it read provisional entries from now on. It fails if it is asked for more after those have been taken back. */
    public void enterProvisionalEnd() {
        entersProvisionalEnd = true;
        isAtProvisionalEnd = false;
        nextFile = null;
    }

    /** The damage at which it waits, if it does. */
    public Optional<Damage> tornTail() {
        return Optional.ofNullable(tornTail);
    }
}
