package io.millrace.internal.dispatch;

import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.entry.JournalCatalog;
import org.jspecify.annotations.Nullable;

/**
 * Where in the journal a run begins.
 *
 * @param catalog the sources and lanes there, which the run goes on to change
 * @param sequence the entry before its first
 * @param state what its stages begin with, unless they begin empty
 */
public record StartPoint(
        JournalCatalog catalog,
        long sequence,
        long clockNanos,
        @Nullable Manifest state) {
    public static StartPoint empty(JournalCatalog catalog) {
        return new StartPoint(catalog, 0, Long.MIN_VALUE, null);
    }

    public static StartPoint of(Manifest manifest) {
        return new StartPoint(manifest.decodeCatalog(), manifest.sequence(), manifest.clockNanos(), manifest);
    }

    /** The beginning of a journal that goes on from a savepoint. */
    public static StartPoint ofOrigin(Manifest origin) {
        StartPoint start = of(origin);
        start.catalog().markFromSavepoint();
        // A savepoint of a provisional end has ended for good, since nothing lies before it.
        start.catalog().setProvisional(false);
        return start;
    }
}
