package io.millrace.connectors.internal.layout;

import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Optional;

/**
 * Where the types that no option gives come from. A live input is always judged by the lines at hand, and gets generous types.
 *
 * @param isSampled whether the first rows of each file are enough, and not every row
 * @param earlier the source's columns in the run that is being resumed
 */
public record TypePolicy(boolean isSampled, Optional<Schema> earlier) {
    /** The names of all columns of the run that is being resumed, or none. */
    List<String> storedOrder() {
        return earlier.stream()
                .flatMap(schema -> schema.columns().stream())
                .map(Column::name)
                .toList();
    }

    public Optional<ColumnType> stored(String column) {
        return earlier.filter(schema -> schema.has(column))
                .map(schema -> schema.column(column).type());
    }
}
