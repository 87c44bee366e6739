package io.millrace.jobs.internal.query;

import io.millrace.Flow;
import io.millrace.extension.RowMapper;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.util.List;

/** Mappers that copy columns. */
final class Copies {
    private Copies() {}

    /** Copies each column to the one at its place in the other list. */
    static RowMapper of(List<Column> from, List<Column> to) {
        Column[] sources = from.toArray(Column[]::new);
        Column[] targets = to.toArray(Column[]::new);
        return (row, into) -> {
            for (int i = 0; i < sources.length; i++) {
                into.copy(targets[i], row, sources[i]);
            }
        };
    }

    /** The same rows in another schema, whose columns are taken by name, and are null where the rows have none. */
    static Flow byName(Flow flow, Schema schema) {
        if (flow.schema().equals(schema)) {
            return flow;
        }
        List<Column> shared = flow.schema().columns().stream()
                .filter(column -> schema.has(column.name()))
                .toList();
        List<Column> targets =
                shared.stream().map(column -> schema.column(column.name())).toList();
        return flow.map(schema, of(shared, targets));
    }
}
