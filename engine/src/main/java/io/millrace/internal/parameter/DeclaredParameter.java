package io.millrace.internal.parameter;

import io.millrace.row.ColumnType;

/**
 * A parameter as a pipeline declares it.
 *
 * @param index its place among the pipeline's parameters
 */
public record DeclaredParameter(int index, String name, ColumnType type, TypedValue defaultValue) {
    /** As {@link TypedValue#of}. */
    public TypedValue valueOf(Object given) {
        return TypedValue.of(name, type, given);
    }
}
