package io.millrace.sql.internal.relation;

import io.millrace.sql.internal.parse.WindowCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The aggregation that some rows are the results of.
 *
 * @param key the flow's columns that tell one window's results apart, whether or not they are selected
 * @param window its windows, if it has any and they are known
 * @param isGlobal whether it is over all rows, with no window
 */
public record Grouping(List<String> key, @Nullable WindowCall window, boolean isGlobal) {
    public static final Grouping UNKNOWN = new Grouping(List.of(), null, false);

    public Grouping withKey(List<String> other) {
        return new Grouping(other, window, isGlobal);
    }

    public boolean isSessions() {
        return window != null && window.shape() == WindowCall.Shape.SESSION;
    }
}
