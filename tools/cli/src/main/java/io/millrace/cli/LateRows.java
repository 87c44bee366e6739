package io.millrace.cli;

import io.millrace.Flow;
import io.millrace.Stats;
import io.millrace.row.TextColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Sums up the rows that a job set aside, with advice for each reason. */
final class LateRows {
    static final String SINK = "late";

    static final String TOO_FAR_AHEAD = "too_far_ahead";
    static final String OUT_OF_RANGE = "out_of_range";

    private LateRows() {}

    /** Gives each rare reason a sink, since a sink's count is checkpointed and so covers all runs of a job. */
    static void countByReason(Flow late, Scope scope) {
        TextColumn column = late.schema().text("reason");
        for (String reason : List.of(TOO_FAR_AHEAD, OUT_OF_RANGE)) {
            late.filter(row -> row.textEquals(column, reason)).to(scope.sink(reason), new Unkept<>());
        }
    }

    static List<String> warnings(Stats stats, Scope scope, Query query, Timing timing) {
        long ahead = stats.results(scope.sink(TOO_FAR_AHEAD));
        long outOfRange = stats.results(scope.sink(OUT_OF_RANGE));
        long behind = stats.results(scope.sink(SINK)) - ahead - outOfRange;
        List<String> warnings = new ArrayList<>();
        if (behind > 0) {
            warnings.add(Messages.count(behind, "row") + " came too late to count in any result. "
                    + allowMore(query, timing) + ".");
        }
        if (ahead > 0) {
            warnings.add(Messages.count(ahead, "row") + " lay too far ahead of this machine's clock to count in any"
                    + " result. Check the clock and --input-zone; allow more with --max-ahead (or --max-ahead off).");
        }
        if (outOfRange > 0) {
            warnings.add(Messages.count(outOfRange, "row") + " would have had windows beyond the years 1677 to 2262."
                    + " Check --time-format, or use a shorter --every.");
        }
        return warnings.stream().map(scope::mark).toList();
    }

    static Optional<String> partlyLate(Stats stats, Query query, Timing timing) {
        return stats.partlyLate() == 0
                ? Optional.empty()
                : Optional.of(Messages.count(stats.partlyLate(), "row")
                        + " came partly late: some of the overlapping windows had closed, and only the others took "
                        + (stats.partlyLate() == 1 ? "it. " : "them. ") + allowMore(query, timing) + ".");
    }

    private static String allowMore(Query query, Timing timing) {
        return "Allow more with --out-of-order" + (query.canTakeLateRows() ? " or --allowed-lateness" : "")
                + (timing.idle() == null ? "" : ", or a longer --idle");
    }
}
