package io.millrace.internal.time;

/** Windows of whole trading days, weeks or months. Each runs from the first open of its dates to their last close. */
final class DateGrid implements Grid {
    private final long count;
    private final DateUnit unit;
    private final Timetable timetable;
    private final OpenHours hours;

    // The window last found.
    private long start;
    private long end;

    DateGrid(long count, DateUnit unit, Timetable timetable) {
        this.count = count;
        this.unit = unit;
        this.timetable = timetable;
        this.hours = new OpenHours(timetable);
    }

    @Override
    public long start(long time) {
        locate(time);
        return start;
    }

    @Override
    public long end(long time) {
        locate(time);
        return end;
    }

    @Override
    public boolean isOpen(long time) {
        return hours.isOpen(time);
    }

    private void locate(long time) {
        if (time >= start && time < end) {
            return;
        }
        hours.seek(time);
        long first = Math.floorDiv(unit.numberOf(hours.day), count) * count;
        start = hours.open;
        end = hours.close;
        // Search inwards from both ends for a date with hours.
        long day = unit.firstDay(first);
        while (!widenTo(day) && day < hours.day) {
            day++;
        }
        day = unit.firstDay(first + count) - 1;
        while (!widenTo(day) && day > hours.day) {
            day--;
        }
    }

    /** Makes the window hold a day's hours, and returns whether that has any. */
    private boolean widenTo(long day) {
        long[] bounds = timetable.hours(day);
        boolean found = false;
        for (int i = 0; i < bounds.length; i += 2) {
            long open = timetable.time(day, bounds[i]);
            long close = timetable.time(day, bounds[i + 1]);
            if (open < close) {
                start = Math.min(start, open);
                end = Math.max(end, close);
                found = true;
            }
        }
        return found;
    }
}
