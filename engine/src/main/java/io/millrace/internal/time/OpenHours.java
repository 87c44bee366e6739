package io.millrace.internal.time;

/** A cursor over a market's <em>stretches</em>, each from an open up to the next close. It is for one thread. */
public final class OpenHours {
    private final Timetable timetable;

    // The current stretch and its trading day. It is the answer for the times from knownFrom up to its close.
    long day;
    long open;
    long close;
    private long knownFrom;

    public OpenHours(Timetable timetable) {
        this.timetable = timetable;
    }

    /** Whether the market is open at a time. An open counts, and a close does not. */
    public boolean isOpen(long time) {
        seek(time);
        return time >= open;
    }

    /** Moves to the first stretch that closes after a time. */
    void seek(long time) {
        if (time < knownFrom || time >= close) {
            day = timetable.firstDayToSearch(time);
            while (!seekInDay(time)) {
                day++;
            }
            knownFrom = Math.min(time, open);
        }
    }

    private boolean seekInDay(long time) {
        long[] hours = timetable.hours(day);
        for (int i = 0; i < hours.length; i += 2) {
            close = timetable.time(day, hours[i + 1]);
            if (close > time || close == Nanos.END) {
                open = timetable.time(day, hours[i]);
                // A clock change may skip a whole stretch.
                if (open < close || close == Nanos.END) {
                    return true;
                }
            }
        }
        return false;
    }
}
