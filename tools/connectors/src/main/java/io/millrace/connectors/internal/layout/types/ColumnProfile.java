package io.millrace.connectors.internal.layout.types;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.ColumnUse;
import io.millrace.connectors.internal.layout.types.ValueWidths.Seen;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One column of the source: its type if that is given or stored, and otherwise what the inputs' values show of it. */
final class ColumnProfile {
    final ColumnRequest column;
    final ValueWidths widths = new ValueWidths();
    final TypeInference inference;
    private final @Nullable ColumnType known;

    /** @param known the type that was given or stored, if one was */
    ColumnProfile(ColumnRequest column, @Nullable ColumnType known, ColumnUse use) {
        this.column = column;
        this.known = column.isTime() ? ColumnType.TIMESTAMP : known;
        inference = new TypeInference(column.name(), use, widths);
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

    ColumnType type(Seen seen) {
        if (known != null) {
            return known;
        }
        if (family() == null) {
            return inference.type(seen);
        }
        return family() == Family.TEXT ? widths.textType(seen) : widths.decimalType(seen);
    }

    Optional<Message> whyText(Seen seen) {
        return family() == null ? inference.whyText(seen) : Optional.empty();
    }
}
