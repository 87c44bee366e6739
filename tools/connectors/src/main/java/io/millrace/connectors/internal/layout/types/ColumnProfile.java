package io.millrace.connectors.internal.layout.types;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of one wanted column's type, and what the surveys of all inputs add to that. */
final class ColumnProfile {
    private final ColumnRequest column;
    private final @Nullable ColumnType known;
    private final ValueWidths extent = new ValueWidths();
    private final TypeInference inference;

    /** @param known the type that was given or stored, if one was */
    ColumnProfile(ColumnRequest column, @Nullable ColumnType known) {
        this.column = column;
        this.known = column.isTime() ? ColumnType.TIMESTAMP : known;
        inference = new TypeInference(column.name(), extent);
    }

    ColumnRequest column() {
        return column;
    }

    ValueWidths extent() {
        return extent;
    }

    TypeInference inference() {
        return inference;
    }

    /** Whether the values have a say in its type. */
    boolean isOpen() {
        return known == null;
    }

    /** Its kind of type, or null if that is to be inferred. */
    ColumnType.@Nullable Family family() {
        return known == null ? column.family() : known.family();
    }

    ColumnType type(ValueWidths.Seen seen) {
        if (known != null) {
            return known;
        }
        if (family() == null) {
            return inference.type(seen);
        }
        return family() == ColumnType.Family.TEXT ? extent.textType(seen) : extent.decimalType(seen);
    }

    Optional<Message> surprise(ValueWidths.Seen seen) {
        return family() == null ? inference.surprise(seen) : Optional.empty();
    }
}
