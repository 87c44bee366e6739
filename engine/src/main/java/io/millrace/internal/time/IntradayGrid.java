package io.millrace.internal.time;

/** Windows of one length that start anew at each open of a market, and are cut at each close. */
final class IntradayGrid implements Grid {
    private final long sizeNanos;
    private final OpenHours hours;

    IntradayGrid(long sizeNanos, Timetable timetable) {
        this.sizeNanos = sizeNanos;
        this.hours = new OpenHours(timetable);
    }

    @Override
    public long start(long time) {
        return hours.isOpen(time) ? time - (time - hours.open) % sizeNanos : hours.open;
    }

    @Override
    public long end(long time) {
        long uncut = Nanos.plus(start(time), sizeNanos);
        return Math.min(uncut, hours.close);
    }

    @Override
    public boolean isOpen(long time) {
        return hours.isOpen(time);
    }
}
