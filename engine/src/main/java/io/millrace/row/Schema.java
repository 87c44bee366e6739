package io.millrace.row;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names and types of a row's columns, in order. It is immutable, and equal to any schema with the same columns.
 *
 * <p>Rows are read and filled through typed column handles. Looking one up searches by name, so do it once and keep the handle. Names are
 * case-sensitive, and a look-up throws {@link IllegalArgumentException} if the column is missing or of another type.
 *
 * <pre>{@code
 * Schema trade = Schema.builder().timestamp("time").text("symbol", 16).decimal("price", 18, 4).build();
 * DecimalColumn price = trade.decimal("price");
 * }</pre>
 */
public final class Schema {
    /** The most columns that a schema can have. */
    public static final int MAX_COLUMNS = 1024;

    private final List<Map.Entry<String, ColumnType>> definition;
    private final List<Column> columns;
    private final int hash;

    /** For each column, the columns of earlier schemas that it was kept from, the nearest first. */
    private final List<List<Column>> ancestors;

    /** The same by earlier schema, for rows to search. */
    private final Earlier[] earlier;

    /** A schema that columns were kept from. For each of its columns, {@code places} has the index here, or -1. */
    private static final class Earlier {
        final Schema schema;
        final int[] places;

        Earlier(Schema schema) {
            this.schema = schema;
            places = new int[schema.columns.size()];
            Arrays.fill(places, -1);
        }
    }

    private Schema(Map<String, ColumnType> types, List<List<Column>> ancestors) {
        // The builder may go on changing its own map.
        definition = List.copyOf(new LinkedHashMap<>(types).entrySet());
        List<Column> handles = new ArrayList<>();
        types.forEach((name, type) -> handles.add(handle(handles.size(), name, type)));
        columns = List.copyOf(handles);
        hash = definition.hashCode();
        this.ancestors = List.copyOf(ancestors);
        IdentityHashMap<Schema, Earlier> bySchema = new IdentityHashMap<>();
        for (int i = 0; i < ancestors.size(); i++) {
            for (Column ancestor : ancestors.get(i)) {
                bySchema.computeIfAbsent(ancestor.schema(), Earlier::new).places[ancestor.index()] = i;
            }
        }
        earlier = bySchema.values().toArray(Earlier[]::new);
    }

    private Column handle(int index, String name, ColumnType type) {
        return switch (type.family()) {
            case TIMESTAMP -> new TimestampColumn(this, index, name, type);
            case INT64 -> new Int64Column(this, index, name, type);
            case FLOAT64 -> new Float64Column(this, index, name, type);
            case BOOL -> new BoolColumn(this, index, name, type);
            case DECIMAL -> new DecimalColumn(this, index, name, type);
            case TEXT -> new TextColumn(this, index, name, type);
        };
    }

    /** Starts a schema with no columns. */
    public static Builder builder() {
        return new Builder();
    }

    /** All columns, in order. */
    public List<Column> columns() {
        return columns;
    }

    /** Whether there is a column of this name. */
    public boolean has(String name) {
        return columns.stream().anyMatch(column -> column.name().equals(name));
    }

    /**
     * The column of this name, whatever its type.
     *
     * @throws IllegalArgumentException if there is none; the message lists those that exist
     */
    public Column column(String name) {
        for (Column column : columns) {
            if (column.name().equals(name)) {
                return column;
            }
        }
        throw new IllegalArgumentException("There is no column '" + name + "'. The columns are " + this + ".");
    }

    /**
     * This schema's own handle for the column that another handle stands for. That is a handle of an equal schema, or of
     * the very schema from which the column was {@linkplain Builder#keep kept}, in any number of steps. A column that
     * only has the same name and type, such as an aggregate, is another column.
     *
     * @throws IllegalArgumentException if the column was not kept
     */
    @SuppressWarnings("unchecked") // A kept column has the same type, and so the same class of handle.
    public <C extends Column> C column(C handle) {
        return (C) columns.get(indexOf(handle));
    }

    @SuppressWarnings("ReferenceEquality") // Equal schemas of two flows have different histories.
    private int indexOf(Column handle) {
        Schema other = handle.schema();
        if (equals(other)) {
            return handle.index();
        }
        for (Earlier each : earlier) {
            if (each.schema == other && each.places[handle.index()] >= 0) {
                return each.places[handle.index()];
            }
        }
        throw notKept(handle);
    }

    private IllegalArgumentException notKept(Column handle) {
        return new IllegalArgumentException("Column '" + handle.name() + "' is of the schema " + handle.schema()
                + ", but this row has " + this + ". "
                + (has(handle.name())
                        ? "Its '" + handle.name() + "' was not kept from that schema, so it may hold other values. "
                        : "Keep the column in each step on the way, if it is needed here. ")
                + "Take the handle from the schema of the row's own flow.");
    }

    /** The timestamp column of this name. */
    public TimestampColumn timestamp(String name) {
        return column(name, TimestampColumn.class, "timestamp");
    }

    /** The int64 column of this name. */
    public Int64Column int64(String name) {
        return column(name, Int64Column.class, "int64");
    }

    /** The float64 column of this name. */
    public Float64Column float64(String name) {
        return column(name, Float64Column.class, "float64");
    }

    /** The bool column of this name. */
    public BoolColumn bool(String name) {
        return column(name, BoolColumn.class, "bool");
    }

    /** The decimal column of this name. */
    public DecimalColumn decimal(String name) {
        return column(name, DecimalColumn.class, "decimal");
    }

    /** The text column of this name. */
    public TextColumn text(String name) {
        return column(name, TextColumn.class, "text");
    }

    private <C extends Column> C column(String name, Class<C> handle, String wanted) {
        Column column = column(name);
        if (!handle.isInstance(column)) {
            throw new IllegalArgumentException("Column '" + name + "' is " + column.type() + ", not " + wanted
                    + ". The columns are " + this + ".");
        }
        return handle.cast(column);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Schema schema && hash == schema.hash && definition.equals(schema.definition);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return columns.stream().map(Column::toString).collect(Collectors.joining(", ", "(", ")"));
    }

    /** Collects columns in order. */
    public static final class Builder {
        private static final int MAX_NAME_CHARS = 1024;

        private final Map<String, ColumnType> types = new LinkedHashMap<>();

        private final List<List<Column>> ancestors = new ArrayList<>();
        private final Set<Column> kept = new HashSet<>();

        private Builder() {}

        /**
         * Adds a column of any type.
         *
         * @throws IllegalArgumentException if the name is taken or has not 1 to 1,024 characters, or the schema is full
         */
        public Builder column(String name, ColumnType type) {
            if (name.isEmpty() || name.length() > MAX_NAME_CHARS) {
                throw new IllegalArgumentException("A column's name must have 1 to " + MAX_NAME_CHARS + " characters.");
            }
            if (types.size() == MAX_COLUMNS) {
                throw new IllegalArgumentException("A schema can have at most " + MAX_COLUMNS + " columns.");
            }
            if (types.putIfAbsent(name, type) != null) {
                throw new IllegalArgumentException("Two columns are named '" + name + "'. Give one another name.");
            }
            ancestors.add(List.of());
            return this;
        }

        /** Adds a column of another schema, whose handles are then good for this one too. */
        public Builder keep(Column column) {
            return keep(column, column.name());
        }

        /** Likewise under a new name. If a column is kept twice, its handles stand for the first. */
        public Builder keep(Column column, String name) {
            column(name, column.type());
            List<Column> line = new ArrayList<>(List.of(column));
            line.addAll(column.schema().ancestors.get(column.index()));
            line.removeAll(kept);
            kept.addAll(line);
            ancestors.set(ancestors.size() - 1, line);
            return this;
        }

        /** {@linkplain #keep Keeps} all columns of another schema. */
        public Builder keepAll(Schema schema) {
            schema.columns.forEach(this::keep);
            return this;
        }

        /** Adds a column of nanoseconds since the epoch. */
        public Builder timestamp(String name) {
            return column(name, ColumnType.TIMESTAMP);
        }

        /** Adds a column of 64-bit integers. */
        public Builder int64(String name) {
            return column(name, ColumnType.INT64);
        }

        /** Adds a column of doubles. */
        public Builder float64(String name) {
            return column(name, ColumnType.FLOAT64);
        }

        /** Adds a column of true or false. */
        public Builder bool(String name) {
            return column(name, ColumnType.BOOL);
        }

        /** Adds a column of exact numbers of {@code precision} digits, {@code scale} of them after the point. */
        public Builder decimal(String name, int precision, int scale) {
            return column(name, ColumnType.decimal(precision, scale));
        }

        /** Adds a column of up to {@code bytes} bytes of UTF-8. */
        public Builder text(String name, int bytes) {
            return column(name, ColumnType.text(bytes));
        }

        /**
         * Makes the schema.
         *
         * @throws IllegalArgumentException if no column has been added
         */
        public Schema build() {
            if (types.isEmpty()) {
                throw new IllegalArgumentException("A schema needs at least one column.");
            }
            return new Schema(types, ancestors);
        }
    }
}
