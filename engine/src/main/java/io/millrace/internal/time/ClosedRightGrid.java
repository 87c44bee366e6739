package io.millrace.internal.time;

/**
 * The windows of another grid, each with the instant of its end and without that of its start. An instant at which the market
 * opens ends no window, so it stays in the one that it starts.
 */
public record ClosedRightGrid(Grid closedLeft) implements Grid {
    @Override
    public long start(long time) {
        long start = shownStart(time);
        return start != Nanos.BEGINNING && closedLeft.isOpen(start - 1) ? Nanos.plus(start, 1) : start;
    }

    @Override
    public long end(long time) {
        return Nanos.plus(closedLeft.end(Nanos.minus(time, 1)), 1);
    }

    @Override
    public boolean isOpen(long time) {
        return closedLeft.isOpen(Nanos.minus(time, 1)) || closedLeft.isOpen(time);
    }

    /** The start that results show for the window that holds a time. */
    public long shownStart(long time) {
        return closedLeft.start(Nanos.minus(time, 1));
    }

    /** The end that results show for a window of this {@link #end}. */
    public long shownEnd(long end) {
        return end == Nanos.END ? end : end - 1;
    }
}
