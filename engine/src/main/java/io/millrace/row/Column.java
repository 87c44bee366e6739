package io.millrace.row;

/** A handle on one column of a {@link Schema}. Resolve it once, and use it on every row of that schema. It stays good on the
 * rows of later steps that keep the column, under any name, as {@link Schema#column(Column)} says. */
public abstract sealed class Column
        permits TimestampColumn, Int64Column, Float64Column, BoolColumn, DecimalColumn, TextColumn {
    private final Schema schema;
    private final int index;
    private final String name;
    private final ColumnType type;

    Column(Schema schema, int index, String name, ColumnType type) {
        this.schema = schema;
        this.index = index;
        this.name = name;
        this.type = type;
    }

    /** The schema that this column belongs to. */
    public final Schema schema() {
        return schema;
    }

    /** Its place in the schema, from 0. */
    public final int index() {
        return index;
    }

    /** Its name. */
    public final String name() {
        return name;
    }

    /** Its type. */
    public final ColumnType type() {
        return type;
    }

    @Override
    public final String toString() {
        return name + " " + type;
    }
}
