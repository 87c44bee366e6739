package io.millrace.benchmarks.rig;

import java.nio.file.Path;

/** One engine's way to answer one workload. */
@FunctionalInterface
public interface Job {
    /**
     * Starts the engine, gives it all of the feed, closes every window and stops.
     *
     * @param directory an empty directory for whatever the engine writes
     * @return the {@link Checksum} of all results
     */
    long run(Feed feed, Path directory) throws Exception;

    /** Whether it deletes old input as it goes, and so can run for any time in bounded space. */
    default boolean prunesJournal() {
        return false;
    }

    /** What a row takes in the journal that a finished run has left in a directory, or 0 if there is no journal. */
    default double journalBytesPerRow(Path directory) {
        return 0;
    }
}
