package io.millrace.sql.generated;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What follows {@code FROM}.
 *
 * @param time the column of event time, or null
 * @param identity columns in which two rows agree only if they agree in all, so that they break any tie that could show
 */
record From(String sql, List<Term> columns, Term time, List<Term> identity) {
    /** The same rows under a name. */
    From as(String alias) {
        UnaryOperator<Term> qualified = column -> new Term(alias + "." + column.sql(), column.type());
        return new From(
                sql + " " + alias,
                columns.stream().map(qualified).toList(),
                time == null ? null : qualified.apply(time),
                identity.stream().map(qualified).toList());
    }

    From joined(String how, From right, String condition, boolean keepsTime) {
        return new From(
                sql + " " + how + " " + right.sql + condition,
                Stream.concat(columns.stream(), right.columns.stream()).toList(),
                keepsTime ? time : null,
                Stream.concat(identity.stream(), right.identity.stream()).toList());
    }

    static From of(Table table) {
        List<Term> columns = table.columns();
        return new From(table.name(), columns, table.hasTime() ? columns.get(1) : null, List.of(columns.get(0)));
    }
}
