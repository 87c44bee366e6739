package io.millrace.internal.journal.read;

import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.Stretch;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a journal's entries in order, checking each, without copying or allocating. It writes nothing, takes no lock
 * and does not load Chronicle; a writer in any process may be appending meanwhile. For one thread.
 */
public final class JournalCursor implements AutoCloseable {
    private final Path journalDir;
    private final UUID journalId;
    private FileListing listing;
    private EntryReader file;
    private @Nullable PayloadRewriter rewriter;
    /** The rewriter, while the current file needs it. */
    private @Nullable PayloadRewriter inUse;

    private @Nullable StretchSkipper skipper;

    private long rewrittenSequence;
    private int rewrittenBytes;
    private boolean closed;

    private JournalCursor(Path journalDir, EntryReader oldest) {
        this.journalDir = journalDir;
        journalId = oldest.head().journalId();
        listing = FileListing.of(journalDir);
        file = oldest;
    }

    /**
     * Opens a cursor before the oldest kept entry.
     *
     * @throws JournalException if there is no journal, or the head of its oldest file cannot be read
     */
    public static JournalCursor open(Path journalDir) {
        return new JournalCursor(journalDir, requireOldest(journalDir));
    }

    /** Whether a directory holds a journal, sound or damaged, with or without entries. */
    public static boolean exists(Path journalDir) {
        try (EntryReader oldest = openOldest(journalDir)) {
            return oldest != null;
        } catch (JournalDamageException e) {
            return true;
        }
    }

    private static EntryReader requireOldest(Path journalDir) {
        EntryReader oldest = openOldest(journalDir);
        if (oldest == null) {
            throw FileListing.noJournal(journalDir);
        }
        return oldest;
    }

    private static @Nullable EntryReader openOldest(Path journalDir) {
        FileListing listing = FileListing.of(journalDir);
        try {
            return listing.open(listing.oldest(), 0);
        } catch (PrunedException e) {
            return openOldest(journalDir);
        }
    }

    /** The sequence at which the oldest kept file starts: above 1 if the journal has been pruned. */
    public long firstSequence() {
        try (EntryReader oldest = requireOldest(journalDir)) {
            return oldest.head().firstSequence();
        }
    }

    /**
     * Moves so that {@link #next} gives the entry with this sequence, which may be one past the last. Of the entries
     * before it, only those in the same file are read.
     *
     * @throws JournalException if that entry has been pruned, or the journal ends earlier
     */
    public void seek(long sequence) {
        moveToLastFile(head -> head.firstSequence() <= sequence);
        if (file.head().firstSequence() > sequence) {
            throw new JournalException(
                    "Entry " + sequence + " is not in the journal " + journalDir + ", which starts at entry "
                            + file.head().firstSequence() + ". Start there or later, or restore the pruned files.");
        }
        while (file.sequence() < sequence - 1) {
            if (!next()) {
                throw new JournalException(
                        "Entry " + (sequence - 1) + " is not in the journal " + journalDir + ", which ends at entry "
                                + file.sequence() + ". If it was once longer, restore it from a copy.");
            }
        }
    }

    /**
     * Moves to the start of the last file that began at or before a clock, or else of the oldest file. The file before
     * may end with entries of the very clock at which this one began; to get those too, ask for a nanosecond less.
     */
    public void seekFileAt(long clockNanos) {
        moveToLastFile(head -> head.beginClockNanos() <= clockNanos);
    }

    private void moveToLastFile(Predicate<FileHead> wanted) {
        checkOpen();
        listing = FileListing.of(journalDir);
        // If a damaged file matters, reading on from an earlier one meets and reports it.
        EntryReader found = listing.openNewest(head -> head.journalId().equals(journalId) && wanted.test(head));
        moveTo(found != null ? found : requireOldest(journalDir));
    }

    /**
     * Moves to the next entry. Returns false at the end of what has been written; a later call may find more.
     *
     * @throws JournalDamageException if the next entry is damaged or lost, on this call and on each after it
     */
    public boolean next() {
        checkOpen();
        return nextInFile() || nextAcrossFiles(head -> true);
    }

    boolean nextInFile() {
        if (skipper != null) {
            skipper.skip(file);
        }
        return file.next();
    }

    /**
     * From now on, {@link #next} may pass over the stretches that meet a test, unread. Damage within them is not met. A missing
     * file still is, and so is any damage to the entries around them.
     */
    public void skip(Predicate<Stretch> isUnwanted) {
        skipper = new StretchSkipper(journalId, isUnwanted);
        skipper.turnTo(file);
    }

    /** Returns false before a file that is not to be entered. */
    boolean nextAcrossFiles(Predicate<FileHead> mayEnter) {
        do {
            if (file.number() + 1 >= listing.newest()) {
                listing = FileListing.of(journalDir);
            }
            if (file.number() >= listing.newest()) {
                return false;
            }
            // Only now that a later file is known to exist is this one sure to have all its entries.
            if (file.next()) {
                return true;
            }
            EntryReader following = listing.open(file.number() + 1, file.sequence());
            if (following == null) {
                return false;
            }
            try {
                following.checkBelongsTo(journalId, file.sequence());
                following.checkFollows(file.sequence());
                if (!mayEnter.test(following.head())) {
                    following.close();
                    return false;
                }
            } catch (RuntimeException e) {
                following.close();
                throw e;
            }
            moveTo(following);
        } while (!nextInFile());
        return true;
    }

    /**
     * Lists the files anew. If a writer's start has replaced or removed the current one, it finds the same place in those that are left.
     *
     * @throws JournalException if the current entry is no longer there
     */
    void refresh() {
        checkOpen();
        boolean isInPlace = file.isInPlace();
        listing = FileListing.of(journalDir);
        if (isInPlace || listing.oldest() > file.number()) {
            return;
        }
        long sequence = file.sequence();
        EntryReader found =
                listing.openNewest(head -> head.journalId().equals(journalId) && head.firstSequence() <= sequence + 1);
        if (found == null) {
            throw new JournalException(
                    "The journal " + journalDir + " was deleted or replaced while it was being followed, after entry "
                            + sequence + ". Read it again from its start.");
        }
        try {
            boolean more = true;
            while (more && found.sequence() < sequence) {
                more = found.next();
            }
            if (!found.isAtSameEntry(file)) {
                throw new JournalException("The journal " + journalDir
                        + " was cut back while it was being followed, and no longer has entry " + sequence
                        + ", which had been read. Read it again from its start.");
            }
        } catch (RuntimeException e) {
            found.close();
            throw e;
        }
        moveTo(found);
    }

    EntryReader file() {
        return file;
    }

    Path directory() {
        return journalDir;
    }

    private void moveTo(EntryReader other) {
        EntryReader left = file;
        file = other;
        left.close();
        turnRewriterToFile();
        if (skipper != null) {
            skipper.turnTo(file);
        }
    }

    /** From now on, preambles and payloads are as this shows them. It is closed with the cursor. */
    public void showThrough(PayloadRewriter newRewriter) {
        rewriter = newRewriter;
        turnRewriterToFile();
    }

    private void turnRewriterToFile() {
        inUse = rewriter != null && rewriter.beginFile(file.head().preamble()) ? rewriter : null;
        rewrittenSequence = 0;
    }

    /** Waits until a payload is asked for, so that a seek rewrites none. */
    private PayloadRewriter rewritten(PayloadRewriter by) {
        if (rewrittenSequence != file.sequence()) {
            rewrittenBytes = by.rewrite(file.payloadAddress(), file.payloadBytes());
            rewrittenSequence = file.sequence();
        }
        return by;
    }

    /** A copy of the preamble of the file that the cursor stands in. */
    public byte[] preamble() {
        byte[] stored = file.head().preamble();
        return rewriter == null ? stored.clone() : rewriter.preamble(stored);
    }

    /** The sequence at which the file that the cursor stands in starts. */
    public long fileFirstSequence() {
        return file.head().firstSequence();
    }

    /** The current entry's sequence; after opening or seeking, that of the entry before the next. */
    public long sequence() {
        return file.sequence();
    }

    /** The current entry's clock; after opening or seeking, that of the entry before the next, if there was one. */
    public long clockNanos() {
        return file.clockNanos();
    }

    /** The native address of the current payload. It is read-only, and good until the cursor moves or closes. */
    public long payloadAddress() {
        return inUse == null ? file.payloadAddress() : rewritten(inUse).address();
    }

    public int payloadBytes() {
        if (inUse == null) {
            return file.payloadBytes();
        }
        rewritten(inUse);
        return rewrittenBytes;
    }

    public UUID journalId() {
        return journalId;
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("The cursor on " + journalDir + " is closed.");
        }
    }

    @Override
    public void close() {
        closed = true;
        file.close();
        if (rewriter != null) {
            rewriter.close();
        }
    }
}
