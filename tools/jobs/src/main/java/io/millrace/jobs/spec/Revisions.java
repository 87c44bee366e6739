package io.millrace.jobs.spec;

import static io.millrace.jobs.internal.setting.JobSettings.EARLY;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * When a window is written more than once. With either setting, results have a last column {@code kind}.
 *
 * @param allowedLateness how long a closed window is kept, to be written again for each row that comes meanwhile
 * @param early how often the open windows that have changed are written, by the machine's clock
 */
public record Revisions(
        @Nullable Duration allowedLateness, @Nullable Duration early) {
    /** Each window is written once, as it closes. */
    public static final Revisions NONE = new Revisions(null, null);

    /** Checks the time between early results. */
    public Revisions {
        SettingException.requirePositive(EARLY, early);
    }
}
