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
 * @param carriedFor how it is used, if a source that is read by role has it for its corrections
 */
public record ColumnRequest(
        String name,
        @Nullable Role role,
        Need need,
        @Nullable ColumnUse carriedFor) {
    public ColumnRequest(String name, @Nullable Role role, Need need) {
        this(name, role, need, null);
    }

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

    /** The kind of type that its role or use calls for, or null if any will do. */
    public @Nullable Family family() {
        return role != null ? Roles.exampleType(role).family() : carriedFor == ColumnUse.TEXT ? Family.TEXT : null;
    }
}
