package io.millrace.sql.internal.plan.join;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.sql.internal.relation.Relation;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns that a join will give, which its condition needs before the join exists.
 *
 * @param prefix what goes before a right name that the left has too
 * @param fields the column of each of the join's fields
 */
record JoinedColumns(String prefix, List<Column> fields) {
    /** The widths count the fields that are the join's. The right's other columns are its key. */
    static JoinedColumns of(Relation left, int leftWidth, Relation right, int rightWidth) {
        Schema lefts = left.flow().schema();
        String prefix = freePrefix(lefts, right.flow().schema());
        Schema.Builder joined = Schema.builder();
        lefts.columns().forEach(column -> joined.column(column.name(), column.type()));
        for (Column column : right.columns().subList(0, rightWidth)) {
            joined.column(lefts.has(column.name()) ? prefix + column.name() : column.name(), column.type());
        }
        return new JoinedColumns(prefix, fields(joined.build(), left, leftWidth));
    }

    /** Of the columns of a join's results, those that are its fields. */
    static List<Column> fields(Schema joined, Relation left, int leftWidth) {
        List<Column> all = joined.columns();
        Stream<Column> ofLeft = left.columns().stream().limit(leftWidth).map(column -> all.get(column.index()));
        return Stream.concat(
                        ofLeft, all.stream().skip(left.flow().schema().columns().size()))
                .toList();
    }

    private static String freePrefix(Schema left, Schema right) {
        for (int n = 1; ; n++) {
            String prefix = n == 1 ? "right_" : "right" + n + "_";
            if (Stream.concat(left.columns().stream(), right.columns().stream())
                    .noneMatch(column -> column.name().startsWith(prefix))) {
                return prefix;
            }
        }
    }
}
