package io.millrace.sql.internal.plan;

import io.millrace.KeyedResults;
import io.millrace.row.Column;
import io.millrace.sql.internal.parse.BookFunction;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.parse.TableFunction;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.RangedScan;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;

/** ORDER_BOOK in FROM. */
final class OrderBooks {
    private OrderBooks() {}

    /** The function that a step calls, if it is an order book. */
    static Optional<BookFunction> calledBy(RelNode step) {
        return step instanceof TableFunctionScan scan
                        && scan.getCall() instanceof RexCall call
                        && call.getOperator() instanceof BookFunction book
                ? Optional.of(book)
                : Optional.empty();
    }

    static Relation translate(BookFunction function, RelNode table, Planning planning) {
        int firstScan = planning.scans().size();
        Relation input = planning.of(table);
        if (input.flow().canUpdate()) {
            throw SqlText.refuse(
                    function.place(),
                    KeyedStateRules.refusalOfUpdates("ORDER_BOOK", "it would take each version for a new message"));
        }
        function.time().ifPresent(time -> requireEventTime(time, table.getRowType(), input));
        try {
            return withHistory(book(function, table.getRowType(), input, planning), firstScan, planning);
        } catch (SqlException e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw SqlText.refuse(function.place(), String.valueOf(e.getMessage()));
        }
    }

    /** A book needs all messages before a table's range, so the start of the range applies to its results instead. */
    private static Relation withHistory(Relation books, int firstScan, Planning planning) {
        List<RangedScan> scans = planning.scans();
        if (firstScan == scans.size()) {
            return books;
        }
        RangedScan results = scans.get(firstScan).fromSameStart();
        scans.subList(firstScan, scans.size()).forEach(scan -> scan.widen(Optional.empty(), Duration.ZERO));
        scans.add(results);
        return books.in(results.applyTo(books.flow()));
    }

    private static void requireEventTime(SqlIdentifier time, RelDataType table, Relation input) {
        if (!input.timeFields().contains(TableFunction.field(table, time))) {
            throw SqlText.refuse(
                    time,
                    "TIMECOL must be the rows' event time. "
                            + TimeTerm.advice("The table", input, table.getFieldNames()));
        }
    }

    private static Relation book(BookFunction function, RelDataType table, Relation input, Planning planning) {
        // The book finds its columns by name, so the messages get just the table's.
        List<RexNode> values = new ArrayList<>(planning.fields(input));
        List<String> names = new ArrayList<>(table.getFieldNames());
        List<Integer> partition = function.partition(table);
        if (partition.isEmpty()) {
            partition = List.of(values.size());
            values.add(planning.always());
            names.add("book");
        }
        Relation messages = planning.project(input, values, names, Map.of());
        KeyedResults results = KeyedStateRules.limited(messages.keyBy(partition), planning)
                .named(planning.operatorName("book"))
                .book(function.book(table));
        planning.late(messages, results.late());
        Relation rows = planning.select(messages, planning.fields(input), table.getFieldNames())
                .in(results);
        List<Column> columns = results.schema().columns();
        for (Column added : columns.subList(values.size(), columns.size())) {
            rows = rows.plus(added.name());
        }
        return rows;
    }
}
