package io.millrace.internal.plan;

import io.millrace.row.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a keyed operator: its rows, their key, and how long what is kept of them lives. */
public record KeyedInput(
        Node node, List<String> key, @Nullable Expiry ttl) {
    public Schema schema() {
        return node.schema();
    }

    /** The traits of results that are this input's rows, with or without more columns. */
    public Traits keptTraits() {
        return new Traits(key, null, UpdateRules.NONE);
    }
}
