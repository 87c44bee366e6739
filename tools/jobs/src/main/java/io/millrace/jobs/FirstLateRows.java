package io.millrace.jobs;

import static io.millrace.jobs.internal.setting.JobSettings.CORRECT_WITHIN;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.Scope;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Warns at once of the first row that is set aside for each reason. A feed may never reach the summary at its end. */
final class FirstLateRows implements Consumer<Row> {
    private final RunContext context;
    private final Scope scope;
    private final ZoneId zone;
    private final TextColumn reason;
    private final List<Cause> unseen = new ArrayList<>(List.of(
            new Cause(LateRowWarnings.UNKNOWN_ID, Message.text("it cancels or changes an id that is not known")),
            new Cause(
                    LateRowWarnings.TOO_FAR_AHEAD,
                    Message.of("it is too far ahead of this machine's clock (see {})", Setting.MAX_AHEAD)),
            new Cause(LateRowWarnings.OUT_OF_RANGE, Message.text("its windows would pass the year 1677 or 2262"))));

    private record Cause(String reason, Message words) {}

    FirstLateRows(RunContext context, Scope scope, Schema lateRows, JobDefinition job) {
        this.context = context;
        this.scope = scope;
        zone = job.zone();
        unseen.add(new Cause(
                "late",
                Message.of("it came too late (see {})", job.hasCorrections() ? CORRECT_WITHIN : Setting.OUT_OF_ORDER)));
        reason = lateRows.text("reason");
    }

    @Override
    public void accept(Row row) {
        for (int i = 0; i < unseen.size(); i++) {
            if (row.textEquals(reason, unseen.get(i).reason)) {
                String time = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                        Instant.EPOCH.plusNanos(row.time()).atZone(zone));
                Message message = Message.of(
                        "A row of {} was set aside: {}. Later such rows get no warning.", time, unseen.remove(i).words);
                context.report(new Diagnostic(Diagnostic.Kind.LATE_ROWS, scope.name(), Map.of("rows", 1L), message));
                return;
            }
        }
    }
}
