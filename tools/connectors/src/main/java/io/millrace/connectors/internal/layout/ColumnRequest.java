package io.millrace.connectors.internal.layout;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.row.ColumnType.Family;
import org.jspecify.annotations.Nullable;

/**
 * One column of a source's schema, and what its inputs must have of it.
 *
 * @param name its name in the schema
 * @param role what it means, if that decides its kind of type and which column of an input it is
 */
public record ColumnRequest(String name, @Nullable Role role, Need need) {
    /** What an input must have of a column, from the least to the most. */
    public enum Need {
        /** Nothing. It is null where an input has no such column, or a row leaves it empty. */
        NOTHING,

        /** The column. It is null where a row leaves it empty. */
        COLUMN,

        /** A value in each row. */
        VALUE
    }

    public boolean isTime() {
        return role == Role.TIME;
    }

    public boolean isRequired() {
        return need == Need.VALUE;
    }

    /** The kind of type that its role calls for, or null if any will do. */
    public @Nullable Family family() {
        return role == null ? null : Roles.exampleType(role).family();
    }
}
