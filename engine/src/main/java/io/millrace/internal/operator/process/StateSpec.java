package io.millrace.internal.operator.process;

import io.millrace.internal.plan.Expiry;
import io.millrace.internal.plan.Identity;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A state that a function declares.
 *
 * @param mapKey the columns of a map's keys, and null for the other forms
 * @param row the columns of the value, of an element, or of a map's values
 */
public record StateSpec(
        String name,
        Form form,
        @Nullable Schema mapKey,
        Schema row,
        @Nullable Expiry ttl) {
    public enum Form {
        VALUE,
        LIST,
        MAP,
        SORTED_MAP;

        String quote(String name) {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ') + " '" + name + "'";
        }
    }

    public StateSpec {
        if (mapKey != null) {
            for (Column column : mapKey.columns()) {
                if (row.has(column.name())) {
                    throw new IllegalArgumentException(
                            "The keys and the values of the map '" + name + "' both have a column '" + column.name()
                                    + "', and a query shows them as one row. Give one another name.");
                }
            }
        }
    }

    /** With this time to live, unless it has its own. */
    public StateSpec orTtl(@Nullable Expiry usual) {
        return ttl != null ? this : new StateSpec(name, form, mapKey, row, usual);
    }

    /** What messages and the names of tables call it. */
    String title() {
        return form.quote(name);
    }

    Identity identity() {
        return Identity.of("state")
                .with("name", name)
                .with("form", form.name().toLowerCase(Locale.ROOT))
                .with("map_key", mapKey)
                .with("row", row)
                .with("ttl", Expiry.identity(ttl));
    }
}
