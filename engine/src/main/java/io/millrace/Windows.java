package io.millrace;

import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.time.DateUnit;
import io.millrace.internal.time.Nanos;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/**
 * Makes each kind of {@link Window}. A window includes its start and excludes its end, unless it is {@linkplain Window#closedRight closed on the right}. Each method throws {@link
 * IllegalArgumentException} for a size, slide, gap or threshold that is not positive.
 */
public final class Windows {
    private Windows() {}

    /** Windows of one size that follow one another, aligned to the epoch. */
    public static Window tumbling(Duration size) {
        return new Window(
                new WindowSpec.Tumbling(Nanos.positive("size of a window", size), null, WindowSpec.Alignment.EPOCH));
    }

    /**
     * One window for each trading day, from its first open to its last close. Rows outside the hours count as filtered, in a
     * lunch break too.
     *
     * @throws IllegalArgumentException if the calendar's trading days overlap
     */
    public static Window tradingDays(TradingCalendar calendar) {
        return dates(1, DateUnit.TRADING_DAY).calendar(calendar);
    }

    /**
     * Tumbling windows of 1 to 1,000 weeks, from midnight on a Monday in UTC or in a {@linkplain Window#zone zone}. They are
     * counted from 5 January 1970.
     */
    public static Window weeks(int weeks) {
        return dates(weeks, DateUnit.WEEK);
    }

    /**
     * Tumbling windows of 1 to 1,000 months, in UTC or in a {@linkplain Window#zone zone}. They are counted from January 1970,
     * so 3 gives quarters and 12 gives years.
     */
    public static Window months(int months) {
        return dates(months, DateUnit.MONTH);
    }

    private static Window dates(int count, DateUnit unit) {
        if (count < 1 || count > 1000) {
            throw new IllegalArgumentException("A window can have 1 to 1000 weeks or months, not " + count + ".");
        }
        return new Window(new WindowSpec.Tumbling(count, unit, WindowSpec.Alignment.EPOCH));
    }

    /**
     * Windows of one size, of which one starts every {@code slide}. The size need not be a multiple of the slide, and may
     * be up to 100,000 times it: a row is aggregated once, however many windows it is in.
     *
     * @throws IllegalArgumentException if the slide is longer than the size, or too short for it
     */
    public static Window sliding(Duration size, Duration slide) {
        long sizeNanos = Nanos.positive("size of a window", size);
        long slideNanos = Nanos.positive("slide of a window", slide);
        return sizeNanos == slideNanos
                ? tumbling(size)
                : new Window(new WindowSpec.Sliding(sizeNanos, slideNanos, WindowSpec.Alignment.EPOCH));
    }

    /**
     * Windows that grow: time is cut into periods of one size, and at each {@code step} of a period a key has a result for all its rows
     * since the period began. A row is aggregated once. They take an offset, a zone, a calendar and {@link Window#closedRight} as tumbling
     * windows do, but no lateness, early results or fill.
     *
     * @throws IllegalArgumentException unless the size is a whole number of steps, up to 100,000
     */
    public static Window cumulative(Duration size, Duration step) {
        long sizeNanos = Nanos.positive("size of a window", size);
        long stepNanos = Nanos.positive("step of a window", step);
        return sizeNanos == stepNanos
                ? tumbling(size)
                : new Window(new WindowSpec.Cumulative(sizeNanos, stepNanos, WindowSpec.Alignment.EPOCH));
    }

    /** Windows that each hold a burst of one key's rows. A row opens the window {@code [t, t + gap)}, and windows that overlap merge. */
    public static Window session(Duration gap) {
        return new Window(new WindowSpec.Session(Nanos.positive("gap of a session", gap)));
    }

    /**
     * Windows of so many rows of one key. Rows are taken as the watermark releases them, by time and then arrival, and one
     * behind the watermark is late. A window is {@code [first row's time, last row's time + 1 ns)}, and the unfinished
     * last one is given when the input ends.
     */
    public static Window count(long rows) {
        return new Window(new WindowSpec.Threshold(List.of(), BigDecimal.valueOf(rows)));
    }

    /**
     * Like {@link #count}, but a window closes with the row that brings the sum of an int64 or decimal column to the
     * threshold. That row is not split, and the excess is not carried over.
     */
    public static Window volume(String column, BigDecimal threshold) {
        return new Window(new WindowSpec.Threshold(List.of(column), threshold));
    }

    /** Like {@link #volume}, for the sum of the product of two columns. */
    public static Window turnover(String price, String size, BigDecimal threshold) {
        return new Window(new WindowSpec.Threshold(List.of(price, size), threshold));
    }

    /**
     * One window that closes only when the input ends. Its results have no window columns; for running totals, ask for
     * {@linkplain WindowedFlow#early early} ones.
     */
    public static Window global() {
        return new Window(new WindowSpec.Global(null));
    }
}
