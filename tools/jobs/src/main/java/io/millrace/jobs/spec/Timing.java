package io.millrace.jobs.spec;

import static io.millrace.jobs.internal.setting.JobSettings.CLOCK;

import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Which clock a source goes by, and how long it waits for rows. What is null has the engine's default, which differs for files and feeds.
 *
 * @param ingest whether a row's time is that of its arrival, and not that in its time column
 * @param outOfOrder how far a row may lag the newest. Without it, files are a batch in any order.
 * @param idle how long a feed may be quiet before its time runs on with the clock
 * @param maxAhead how far a row may be ahead of the machine's clock
 */
public record Timing(
        boolean ingest,
        @Nullable Duration outOfOrder,
        @Nullable Duration idle,
        @Nullable Duration maxAhead) {
    /** Event time, with the engine's defaults. */
    public static final Timing DEFAULT = new Timing(false, null, null, null);

    private static final String IN_ORDER = "rows arrive in the order of their times, so none is late";

    /** Refuses settings that have no meaning together. */
    public Timing {
        SettingException.requirePositive(Setting.IDLE, idle);
        if (ingest) {
            Message clock = CLOCK.to("ingest");
            SettingException.requireNone(Setting.OUT_OF_ORDER, outOfOrder, clock, IN_ORDER);
            SettingException.requireNone(Setting.IDLE, idle, clock, "that clock runs on while the input is quiet");
            SettingException.requireNone(Setting.MAX_AHEAD, maxAhead, clock, "no row is ahead of its own arrival");
        }
    }

    /**
     * Checks that a source with this timing can have rows that revise a window.
     *
     * @throws SettingException if it goes by the clock, and late rows are allowed for
     */
    public void requireSuited(Revisions revisions) {
        if (ingest) {
            SettingException.requireNone(
                    Setting.ALLOWED_LATENESS, revisions.allowedLateness(), CLOCK.to("ingest"), IN_ORDER);
        }
    }
}
