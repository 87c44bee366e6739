package io.millrace.sql.internal.relation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The aggregation that some rows are the results of.
 *
 * @param key the flow's columns that tell one window's results apart, whether or not they are selected
 * @param window its windows, if it has any and they are known
 * @param isGlobal whether it is over all rows, with no window
 */
public record Grouping(List<String> key, @Nullable PlannedWindows window, boolean isGlobal) {
    public static final Grouping UNKNOWN = new Grouping(List.of(), null, false);

    public Grouping withKey(List<String> other) {
        return new Grouping(other, window, isGlobal);
    }

    /** Whether all keys are known to have the same windows. */
    public boolean hasSharedWindows() {
        return window != null && window.isShared();
    }

    /** Whether each key has windows of its own: sessions, or count, volume or turnover bars. */
    public boolean hasWindowsByKey() {
        return window != null && !window.isShared();
    }

    /** Whether the rows are count, volume or turnover bars. Several of one key may have the same bounds. */
    public boolean isBars() {
        return window != null && window.closesByThreshold();
    }
}
