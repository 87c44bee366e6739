package io.millrace.jobs.spec;

import static io.millrace.jobs.internal.setting.JobSettings.CALENDAR;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_TRADES;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_TURNOVER;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_VOLUME;
import static io.millrace.jobs.internal.setting.JobSettings.FILL;
import static io.millrace.jobs.internal.setting.JobSettings.GAP;
import static io.millrace.jobs.internal.setting.JobSettings.OFFSET;
import static io.millrace.jobs.internal.setting.JobSettings.SLIDE;
import static java.util.Objects.requireNonNull;

import io.millrace.TradingCalendar;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.setting.Durations;
import io.millrace.jobs.internal.setting.Values;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How {@code bars} and {@code top} group each symbol's trades. */
public sealed interface Windowing {
    /** Windows of one size that follow one another. */
    static Fixed every(Duration size) {
        return new Fixed(size, null, Duration.ZERO, false, false, null);
    }

    /** The setting that chooses this kind of window. */
    Setting setting();

    /** The hours and days that the windows keep to, if they have any. Rows outside them are filtered. */
    @Nullable
    TradingCalendar calendar();

    /** Whether a window that has closed can be written again for a late row. */
    boolean canTakeLateRows();

    /** Windows whose bounds the clock or a calendar sets, so that all symbols share them. */
    sealed interface Aligned extends Windowing {
        /** Whether a symbol's empty windows are written too, flat at the previous close. */
        boolean fill();

        /** Whether a row on a bound belongs to the window that ends there, and not to the one that starts. */
        boolean closedRight();

        @Override
        default Setting setting() {
            return EVERY;
        }

        @Override
        default boolean canTakeLateRows() {
            return !fill();
        }
    }

    /**
     * Windows of one size, aligned to the epoch in the job's zone, or to each open of a calendar.
     *
     * @param every their size
     * @param slide how often one starts, if they overlap
     * @param offset how far they are shifted
     * @param fill see {@link Aligned#fill}
     * @param closedRight see {@link Aligned#closedRight}
     * @param calendar see {@link Windowing#calendar}
     */
    record Fixed(
            Duration every,
            @Nullable Duration slide,
            Duration offset,
            boolean fill,
            boolean closedRight,
            @Nullable TradingCalendar calendar)
            implements Aligned {
        private static final int MAX_SLIDES = 100_000;

        /** Checks that the slide suits the size. */
        public Fixed {
            requireNonNull(offset, "offset");
            SettingException.requirePositive(EVERY, every);
            SettingException.requirePositive(SLIDE, slide);
            slide = every.equals(slide) ? null : slide;
            if (calendar != null) {
                String reason = "its windows follow one another from each open";
                if (every.compareTo(Duration.ofDays(1)) > 0) {
                    throw new SettingException(
                            "{} is longer than a trading day. With {}, give session, 1w or 1mo.",
                            EVERY.to(Durations.spell(every)),
                            CALENDAR);
                }
                SettingException.requireNone(SLIDE, slide, CALENDAR, reason);
                SettingException.requireNone(OFFSET, offset.isZero() ? null : offset, CALENDAR, reason);
            }
            if (slide != null) {
                Message both =
                        Message.of("{} with {}", EVERY.to(Durations.spell(every)), SLIDE.to(Durations.spell(slide)));
                if (slide.compareTo(every) > 0) {
                    throw new SettingException(
                            "{} would leave the rows between windows in none. Use a {} of at most {}.",
                            both,
                            SLIDE,
                            EVERY);
                } else if (every.dividedBy(slide) > MAX_SLIDES) {
                    throw new SettingException(
                            "{} would put each row in {}, and the limit is 100,000. Use a longer {}.",
                            both,
                            Values.counted(every.dividedBy(slide), "window"),
                            SLIDE);
                } else if (fill) {
                    throw new SettingException(
                            "{} is for windows that do not overlap. Leave out {} or {}.", FILL, FILL, SLIDE);
                }
            }
        }
    }

    /** A stretch of the calendar, whose length varies. */
    enum Period {
        /** A trading day, from its first open to its last close. */
        SESSION,
        /** From Monday. */
        WEEK,
        /** From the first. */
        MONTH
    }

    /**
     * Windows of trading days, weeks or months.
     *
     * @param count how many periods a window has
     * @param period what is counted
     * @param fill see {@link Aligned#fill}
     * @param closedRight see {@link Aligned#closedRight}
     * @param calendar see {@link Windowing#calendar}
     */
    record Periodic(
            int count,
            Period period,
            boolean fill,
            boolean closedRight,
            @Nullable TradingCalendar calendar) implements Aligned {
        /** Checks that a trading day is known. */
        public Periodic {
            if (count < 1) {
                throw new SettingException("{} must be longer than 0.", EVERY);
            } else if (period == Period.SESSION && count > 1) {
                throw new SettingException("A window can have only one trading day.");
            } else if (period == Period.SESSION && calendar == null) {
                throw new SettingException(
                        "{} needs {}, which gives the market's hours.", EVERY.to("session"), CALENDAR.to("FILE"));
            }
        }
    }

    /**
     * Bursts of trades.
     *
     * @param gap the silence that ends one
     * @param calendar see {@link Windowing#calendar}
     */
    record Sessions(Duration gap, @Nullable TradingCalendar calendar) implements Windowing {
        /** Checks that there is a gap. */
        public Sessions {
            SettingException.requirePositive(GAP, gap);
        }

        @Override
        public Setting setting() {
            return GAP;
        }

        @Override
        public boolean canTakeLateRows() {
            return true;
        }
    }

    /**
     * Windows that close with the trade that brings a measure to an amount.
     *
     * @param measure what is added up
     * @param amount the sum at which a window closes
     * @param calendar see {@link Windowing#calendar}
     */
    record Threshold(
            Measure measure, BigDecimal amount, @Nullable TradingCalendar calendar) implements Windowing {
        /** Refuses an amount that is not above 0, and a part of a trade. */
        public Threshold {
            if (amount.signum() <= 0
                    || (measure == Measure.TRADES && amount.stripTrailingZeros().scale() > 0)) {
                throw new SettingException(
                        "A window cannot close at {} of {}. Give a number above 0, and a whole one for trades.",
                        amount,
                        Values.spell(measure));
            }
        }

        @Override
        public Setting setting() {
            return switch (measure) {
                case TRADES -> EVERY_TRADES;
                case VOLUME -> EVERY_VOLUME;
                case TURNOVER -> EVERY_TURNOVER;
            };
        }

        @Override
        public boolean canTakeLateRows() {
            return false;
        }
    }
}
