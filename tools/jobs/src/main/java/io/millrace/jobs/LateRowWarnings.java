package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.LATE;
import static io.millrace.jobs.internal.setting.JobSettings.CORRECT_WITHIN;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY;
import static io.millrace.jobs.internal.setting.JobSettings.ID;

import io.millrace.Flow;
import io.millrace.Stats;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.QueryPlan;
import io.millrace.jobs.internal.query.Scope;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.spec.Query;
import io.millrace.row.Row;
import io.millrace.row.TextColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sums up the rows that a job set aside, with advice for each reason. */
final class LateRowWarnings {
    static final String TOO_FAR_AHEAD = "too_far_ahead";
    static final String OUT_OF_RANGE = "out_of_range";

    static final String UNKNOWN_ID = "unknown_id";

    private static final String NOT_IN_BOOK = "not_in_book";
    private static final Pattern MAY_HAVE_BOOK = Pattern.compile("(?i)\\border_book\\s*\\(");

    private static final Message BEYOND = Message.text("would have had windows beyond the years 1677 to 2262.");
    private static final Message AHEAD = Message.of(
            "lay too far ahead of this machine's clock to count in any result. Check the clock and {}; allow more with {} (or {})",
            ReadOption.INPUT_ZONE,
            Setting.MAX_AHEAD,
            Setting.MAX_AHEAD.to("off"));

    private LateRowWarnings() {}

    /** Gives each rare reason a sink, since a sink's count is checkpointed and so covers all runs of a job. */
    static void countByReason(JobDefinition job, Flow late, Scope scope) {
        TextColumn column = late.schema().text("reason");
        String[] others =
                Stream.concat(Stream.of("late"), rareReasons(job).stream()).toArray(String[]::new);
        for (String reason : rareReasons(job)) {
            late.filter(row ->
                            reason.equals(NOT_IN_BOOK) ? !hasAny(row, column, others) : row.textEquals(column, reason))
                    .to(scope.sink(reason), RowOutput.discarding());
        }
    }

    private static boolean hasAny(Row row, TextColumn column, String[] texts) {
        for (String text : texts) {
            if (row.textEquals(column, text)) {
                return true;
            }
        }
        return false;
    }

    /** Sinks are part of a stored job, so it has only those that it can need. An order book's many reasons share one. */
    private static List<String> rareReasons(JobDefinition job) {
        boolean hasBook = job.query() instanceof Query.Sql sql
                && sql.statements().stream()
                        .anyMatch(statement ->
                                MAY_HAVE_BOOK.matcher(statement.sql()).find());
        return Stream.of(
                        TOO_FAR_AHEAD,
                        OUT_OF_RANGE,
                        job.hasCorrections() ? UNKNOWN_ID : null,
                        hasBook ? NOT_IN_BOOK : null)
                .filter(Objects::nonNull)
                .toList();
    }

    private static long count(JobDefinition job, Stats stats, Scope scope, String reason) {
        return rareReasons(job).contains(reason) ? stats.results(scope.sink(reason)) : 0;
    }

    /** How many rows the filters of {@link #countByReason} have dropped, which the engine counts with all others. */
    static long droppedInCounting(JobDefinition job, Stats stats) {
        return job.scopes().keySet().stream()
                .flatMapToLong(scope -> rareReasons(job).stream()
                        .mapToLong(reason -> stats.results(scope.sink(LATE.key())) - stats.results(scope.sink(reason))))
                .sum();
    }

    static List<Diagnostic> of(JobDefinition job, Stats stats) {
        List<Diagnostic> warnings = new ArrayList<>();
        job.scopes().forEach((scope, sources) -> {
            long ahead = stats.results(scope.sink(TOO_FAR_AHEAD));
            long outOfRange = stats.results(scope.sink(OUT_OF_RANGE));
            long unknown = count(job, stats, scope, UNKNOWN_ID);
            long notInBook = count(job, stats, scope, NOT_IN_BOOK);
            long behind = stats.results(scope.sink(LATE.key())) - ahead - outOfRange - unknown - notInBook;
            Object shorter = job.query() instanceof Query.Sql ? "shorter windows" : Message.of("a shorter {}", EVERY);
            add(
                    warnings,
                    scope,
                    behind,
                    Message.of("came too late to count in any result. {}", allowMore(job, sources.get(0))));
            add(
                    warnings,
                    scope,
                    unknown,
                    Message.of(
                            "cancelled an id that no row had at the time. Check {}, and that the input has each row before its cancel",
                            ID));
            add(
                    warnings,
                    scope,
                    notInBook,
                    Message.of("could not be applied to the order book. The file of {} gives each one's reason", LATE));
            add(warnings, scope, ahead, AHEAD);
            add(warnings, scope, outOfRange, BEYOND.then(" Check {}, or use {}", ReadOption.TIME_FORMAT, shorter));
        });
        Message partly = Message.of(
                "came partly late: some of the overlapping windows had closed, and only the others took {}. {}",
                stats.partlyLate() == 1 ? "it" : "them",
                allowMore(job, job.sources().keySet().iterator().next()));
        add(warnings, Scope.JOB, stats.partlyLate(), partly);
        return warnings;
    }

    private static void add(List<Diagnostic> warnings, Scope scope, long rows, Message predicate) {
        if (rows > 0) {
            warnings.add(new Diagnostic(
                    Diagnostic.Kind.LATE_ROWS,
                    scope.name(),
                    Map.of("rows", rows),
                    Message.of("{}{} {}.", scope.prefix(), Values.counted(rows, "row"), predicate)));
        }
    }

    private static Message allowMore(JobDefinition job, String source) {
        if (job.source(source).correctWithin() != null) {
            return Message.of("Allow more with a longer {}", CORRECT_WITHIN);
        }
        return Message.of(
                "Allow more with {}{}{}",
                Setting.OUT_OF_ORDER,
                QueryPlan.of(job).canTakeLateRows() ? Message.of(" or {}", Setting.ALLOWED_LATENESS) : "",
                job.source(source).timing().idle() == null ? "" : Message.of(", or a longer {}", Setting.IDLE));
    }
}
