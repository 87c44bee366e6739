package io.millrace.benchmarks.millrace;

import io.millrace.JournalSummary;
import java.nio.file.Path;

/** Measures the journal that a run has left. */
final class JournalSize {
    private JournalSize() {}

    /** The bytes of the files that pruning has kept, with all their headers, over the rows in those files. */
    static double bytesPerRow(Path directory) {
        JournalSummary journal = JournalSummary.of(directory);
        long bytes =
                journal.files().stream().mapToLong(JournalSummary.File::bytes).sum();
        long rows = journal.lanes().stream()
                .mapToLong(JournalSummary.LaneTotals::rows)
                .sum();
        return (double) bytes / rows;
    }
}
