package io.millrace.connectors.internal.layout;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Decides which columns a source has, and which cell of each input holds each of them. */
public sealed interface ColumnMapping permits RoleMapping, AllColumnsMapping, DeclaredMapping {
    /**
     * What a mapping is made from.
     *
     * @param notes takes what was chosen on the user's behalf
     */
    public record Inputs(
            List<InputTable> tables,
            boolean needsTime,
            ReadSettings settings,
            TypePolicy typePolicy,
            Consumer<Message> notes) {
        /** Whether the source goes on from an earlier run, whose columns it must have. */
        public boolean isResumed() {
            return !typePolicy.storedOrder().isEmpty();
        }
    }

    /** The settings to open an input with, which tell it the names that will be asked for. */
    ReadSettings settingsFor(InputSource input, ReadSettings settings, TypePolicy typePolicy);

    /**
     * A layout for each table, all with the same wanted columns.
     *
     * @throws LayoutException if a column is missing or ambiguous
     */
    List<Layout> layouts(Inputs inputs);

    /** The types that the mapping itself fixes, by column name. */
    default Map<String, ColumnType> types() {
        return Map.of();
    }

    /** How a column will be used, which has a say in its type. */
    default ColumnUse useOf(ColumnRequest column, List<Layout> layouts) {
        return ColumnUse.BY_PROGRAM;
    }
}
