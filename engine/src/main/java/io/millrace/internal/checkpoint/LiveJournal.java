package io.millrace.internal.checkpoint;

import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFollower;

/** The journal of a run that may be going on in another process. */
public final class LiveJournal {
    private LiveJournal() {}

    /** Follows it from where a cursor stands. Damage after the newest checkpoint is waited at, since recovery would set that aside. */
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
}
