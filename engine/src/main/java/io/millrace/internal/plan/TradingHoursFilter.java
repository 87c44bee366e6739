package io.millrace.internal.plan;

import io.millrace.extension.RowFilter;
import io.millrace.internal.time.OpenHours;
import io.millrace.internal.time.Schedule;
import io.millrace.internal.time.Timetable;
import io.millrace.row.Row;

/** Keeps the rows in a market's hours. Unlike a user's filter it can say what it does, so an upgrade sees when its calendar changes. */
public final class TradingHoursFilter implements RowFilter {
    private final Schedule calendar;
    private final Timetable timetable;

    public TradingHoursFilter(Schedule calendar) {
        this.calendar = calendar;
        timetable = new Timetable(calendar, 0);
    }

    public Identity identity() {
        return new WindowSpec.Alignment(0, calendar.zone(), calendar, false).addTo(Identity.of("hours"));
    }

    @Override
    public boolean test(Row row) {
        return new OpenHours(timetable).isOpen(row.time());
    }

    @Override
    public RowFilter forWorker() {
        OpenHours hours = new OpenHours(timetable);
        return row -> hours.isOpen(row.time());
    }
}
