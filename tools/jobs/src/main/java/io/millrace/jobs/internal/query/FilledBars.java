package io.millrace.jobs.internal.query;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.extension.RowMapper;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import java.util.List;
import java.util.stream.Stream;

/**
 * Bars among which some are filled. A sum of no rows is 0, but where trades have no size, a filled bar's volume is as
 * unknown as that of the others. A filled window carries on the last size before it, which tells the two cases apart.
 */
final class FilledBars {
    private static final String LAST_SIZE = "last_size";
    private static final String ROWS = "rows";
    private static final List<String> FLAT = List.of("open", "high", "low");

    private FilledBars() {}

    /** What {@link #of} needs at the end of each bar, and takes off. */
    static List<Aggregate> aggregates(boolean ofBars) {
        Aggregate lastSize = Aggregates.last("size").as(LAST_SIZE);
        return ofBars ? List.of(lastSize, Aggregates.count().as(ROWS)) : List.of(lastSize);
    }

    /** A type that holds a bar's close as well as its other prices. */
    private static ColumnType priceType(Schema bars) {
        List<ColumnType> types = Stream.concat(FLAT.stream(), Stream.of("close"))
                .map(name -> bars.column(name).type())
                .distinct()
                .toList();
        return types.size() == 1
                ? types.get(0)
                : ColumnType.decimal(
                        ColumnType.MAX_DIGITS,
                        types.stream().mapToInt(ColumnType::scale).max().orElseThrow());
    }

    static Flow of(Flow bars) {
        Column lastSize = bars.schema().column(LAST_SIZE);
        List<Column> columns = bars.schema().columns().subList(0, lastSize.index());
        Schema.Builder builder = Schema.builder();
        ColumnType price = priceType(bars.schema());
        columns.forEach(column -> builder.column(column.name(), FLAT.contains(column.name()) ? price : column.type()));
        Schema schema = builder.build();
        RowMapper copy = Copies.of(columns, schema.columns());
        Column volume = schema.column("volume");
        // Made of bars, a filled one would carry on the last open, high and low, and it is to be flat at the close.
        Int64Column rows = bars.schema().has(ROWS) ? bars.schema().int64(ROWS) : null;
        Column close = bars.schema().column("close");
        Column[] flat = FLAT.stream().map(schema::column).toArray(Column[]::new);
        return bars.map(schema, (row, into) -> {
            copy.map(row, into);
            if (row.isNull(lastSize)) {
                into.setNull(volume);
            }
            if (rows != null && row.get(rows) == 0) {
                for (Column column : flat) {
                    into.copy(column, row, close);
                }
            }
        });
    }
}
