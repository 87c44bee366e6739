package io.millrace.jobs.internal.query;

import io.millrace.Flow;
import io.millrace.extension.RowMapper;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Joins the late rows of several operators into one flow. Columns of the same name and type are shared, and a row is
 * null in those that it lacks.
 */
final class LateTable {
    private static final String QUERY = "query";
    private static final String REASON = "reason";

    private record Part(String query, Flow rows, List<String> names) {}

    private final boolean namesQueries;
    private final Map<String, ColumnType> types = new LinkedHashMap<>();
    private final List<Part> parts = new ArrayList<>();

    /** @param namesQueries whether a column says which query a row was late for */
    LateTable(boolean namesQueries) {
        this.namesQueries = namesQueries;
    }

    /** The same rows with their last column called {@code reason}, though they may have one of their own. */
    static Flow withReason(Flow rows) {
        List<Column> columns = rows.schema().columns();
        if (columns.get(columns.size() - 1).name().equals(REASON)) {
            return rows;
        }
        LateTable table = new LateTable(false);
        table.add("", rows);
        return table.flow();
    }

    /** Adds rows whose last column is their reason. A source's own have no query. */
    void add(String query, Flow rows) {
        List<Column> columns = rows.schema().columns();
        List<String> names = new ArrayList<>();
        for (Column column : columns.subList(0, columns.size() - 1)) {
            String name = column.name();
            for (int number = 2; names.contains(name) || !suits(name, column.type()); number++) {
                name = column.name() + "_" + number;
            }
            types.put(name, column.type());
            names.add(name);
        }
        names.add(REASON);
        parts.add(new Part(query, rows, names));
    }

    private boolean suits(String name, ColumnType type) {
        return !name.equals(REASON)
                && !(namesQueries && name.equals(QUERY))
                && type.equals(types.getOrDefault(name, type));
    }

    Flow flow() {
        Schema.Builder builder = Schema.builder();
        types.forEach(builder::column);
        if (namesQueries) {
            builder.text(
                    QUERY,
                    parts.stream().mapToInt(part -> utf8(part.query).length).reduce(1, Math::max));
        }
        List<Column> first = parts.get(0).rows.schema().columns();
        Schema schema =
                builder.column(REASON, first.get(first.size() - 1).type()).build();
        Flow head = widened(parts.get(0), schema);
        Flow[] others =
                parts.stream().skip(1).map(part -> widened(part, schema)).toArray(Flow[]::new);
        return others.length == 0 ? head : head.union(others);
    }

    private Flow widened(Part part, Schema schema) {
        RowMapper copy = Copies.of(
                part.rows.schema().columns(),
                part.names.stream().map(schema::column).toList());
        if (!namesQueries || part.query.isEmpty()) {
            return part.rows.map(schema, copy);
        }
        TextColumn column = schema.text(QUERY);
        byte[] query = utf8(part.query);
        return part.rows
                .map(schema, (row, into) -> {
                    copy.map(row, into);
                    into.set(column, query, 0, query.length);
                })
                .fingerprint(part.query);
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
