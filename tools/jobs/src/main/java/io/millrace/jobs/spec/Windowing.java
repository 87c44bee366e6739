package io.millrace.jobs.spec;

import static io.millrace.jobs.internal.setting.JobSettings.EVERY;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_TRADES;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_TURNOVER;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_VOLUME;
import static io.millrace.jobs.internal.setting.JobSettings.FILL;
import static io.millrace.jobs.internal.setting.JobSettings.GAP;
import static io.millrace.jobs.internal.setting.JobSettings.SLIDE;
import static java.util.Objects.requireNonNull;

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
        return new Fixed(size, null, Duration.ZERO, false);
    }

    /** The setting that chooses this kind of window. */
    Setting setting();

    /** Whether a window that has closed can be written again for a late row. */
    boolean canTakeLateRows();

    /**
     * Windows of one size, aligned to the epoch in the job's zone.
     *
     * @param every their size
     * @param slide how often one starts, if they overlap
     * @param offset how far they are shifted
     * @param fill whether a symbol's empty windows are written too, flat at the previous close
     */
    record Fixed(Duration every, @Nullable Duration slide, Duration offset, boolean fill) implements Windowing {
        private static final int MAX_SLIDES = 100_000;

        /** Checks that the slide suits the size. */
        public Fixed {
            requireNonNull(offset, "offset");
            SettingException.requirePositive(EVERY, every);
            SettingException.requirePositive(SLIDE, slide);
            slide = every.equals(slide) ? null : slide;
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

        @Override
        public Setting setting() {
            return EVERY;
        }

        @Override
        public boolean canTakeLateRows() {
            return !fill;
        }
    }

    /**
     * Bursts of trades.
     *
     * @param gap the silence that ends one
     */
    record Sessions(Duration gap) implements Windowing {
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
     */
    record Threshold(Measure measure, BigDecimal amount) implements Windowing {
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
