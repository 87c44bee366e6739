package io.millrace.cli;

import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;

/**
 * Warns at once of the first row that is set aside for each reason. A feed may never reach the summary at its end.
 */
final class FirstLateRows extends Unkept<Row> {
    private final Messages messages;
    private final ZoneId zone;
    private final TextColumn reason;
    private final Notice[] notices = {
        new Notice("late", "it came too late (see --out-of-order)"),
        new Notice(LateRows.TOO_FAR_AHEAD, "it is too far ahead of this machine's clock (see --max-ahead)"),
        new Notice(LateRows.OUT_OF_RANGE, "its windows would pass the year 1677 or 2262")
    };

    private static final class Notice {
        final String reason;
        final String cause;
        boolean shown;

        Notice(String reason, String cause) {
            this.reason = reason;
            this.cause = cause;
        }
    }

    FirstLateRows(Messages messages, Schema lateRows, ZoneId zone) {
        this.messages = messages;
        this.zone = zone;
        reason = lateRows.text("reason");
    }

    @Override
    public void accept(Row row) {
        for (Notice notice : notices) {
            if (!notice.shown && row.textEquals(reason, notice.reason)) {
                notice.shown = true;
                String time = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                        Instant.EPOCH.plusNanos(row.time()).atZone(zone));
                messages.warn(
                        "A row of " + time + " was set aside: " + notice.cause + ". Later such rows get no warning.");
            }
        }
    }
}
