package io.millrace.connectors.internal.input;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.util.Optional;

/** Finds a role among a source's columns, for a job that must know it in a replay too, when there is no input to ask. */
public final class SchemaRoles {
    private SchemaRoles() {}

    /** The column that the settings name for a role, or else the one with the most usual name. */
    public static Optional<Column> find(Schema schema, Role role, ReadSettings settings) {
        int index =
                ColumnFinder.lookUp(schema.columns().stream().map(Column::name).toList(), settings, role);
        return index == Layout.NONE
                ? Optional.empty()
                : Optional.of(schema.columns().get(index));
    }
}
