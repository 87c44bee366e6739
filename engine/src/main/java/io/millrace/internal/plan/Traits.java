package io.millrace.internal.plan;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a flow's rows beyond their columns.
 *
 * @param key the columns that the rows were last grouped by, as long as they are sure to be unchanged
 * @param window the windows that the rows are results of, if they are
 * @param updates how later rows may replace earlier ones
 */
public record Traits(List<String> key, @Nullable WindowSpec window, UpdateRules updates) {
    public static final Traits NONE = new Traits(List.of(), null, UpdateRules.NONE);

    /** After a function has made new rows, any column may hold anything. */
    public Traits mapped() {
        return new Traits(List.of(), window, updates);
    }

    /**
     * After a step that keeps some columns as they are.
     *
     * @param kept the new name of each, by its old one
     */
    public Traits keeping(Map<String, String> kept) {
        return kept.keySet().containsAll(key)
                ? new Traits(key.stream().map(kept::get).toList(), window, updates)
                : mapped();
    }

    /** The traits of a union with another flow. If rows can be revised the key is dropped, since both flows may have a row for one key. */
    public Traits commonWith(Traits other) {
        UpdateRules either = updates.or(other.updates);
        List<String> commonKey = key.equals(other.key) && !either.any() ? key : List.of();
        return new Traits(commonKey, Objects.equals(window, other.window) ? window : null, either);
    }
}
