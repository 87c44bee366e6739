package io.millrace.connectors.internal.layout.types;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One column of the source: its type if that is given or stored, and otherwise what the inputs' values show of it. */
final class ColumnProfile {
    private final ColumnRequest column;
    private final @Nullable ColumnType known;
    private final ValueWidths widths = new ValueWidths();
    private final TypeInference inference;

    /** @param known the type that was given or stored, if one was */
    ColumnProfile(ColumnRequest column, @Nullable ColumnType known) {
        this.column = column;
        this.known = column.isTime() ? ColumnType.TIMESTAMP : known;
        inference = new TypeInference(column.name(), widths);
    }

    ColumnRequest column() {
        return column;
    }

    ValueWidths widths() {
        return widths;
    }

    TypeInference inference() {
        return inference;
    }

    /** Whether the values have a say in its type. */
    boolean isOpen() {
        return known == null;
    }

    /** Its kind of type, or null if that is to be inferred. */
    @Nullable
    Family family() {
        return known == null ? column.family() : known.family();
    }

    ColumnType type(ValueWidths.Seen seen) {
        if (known != null) {
            return known;
        }
        if (family() == null) {
            return inference.type(seen);
        }
        return family() == Family.TEXT ? widths.textType(seen) : widths.decimalType(seen);
    }

    Optional<Message> whyText(ValueWidths.Seen seen) {
        return family() == null ? inference.whyText(seen) : Optional.empty();
    }
}
