package io.millrace.jobs.spec;

import static io.millrace.jobs.internal.setting.JobSettings.CORRECT_WITHIN;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a source's rows replace and cancel each other. A row with an id that its symbol has had replaces the earlier one.
 *
 * @param id the column of ids
 * @param cancel a SQL condition. A row that meets it removes the earlier one, and does not count itself.
 * @param within how far behind the source's time a row can still be corrected. A live source needs it.
 */
public record CorrectionSpec(
        String id, @Nullable String cancel, @Nullable Duration within) {
    /** Checks that there is time for a correction. */
    public CorrectionSpec {
        SettingException.requirePositive(CORRECT_WITHIN, within);
    }
}
