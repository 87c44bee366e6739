package io.millrace.sql.internal.plan.match;

import io.millrace.Aggregate;
import io.millrace.KeyedResults;
import io.millrace.Rolling;
import io.millrace.RowPattern;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.sql.internal.parse.MatchValue;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexPatternFieldRef;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * What the expressions of one MATCH_RECOGNIZE read from a match. Each different value becomes a column of a {@link MatchRow}, so
 * that they compile as any others do. The pattern's input is cut down to what these need, since partial matches keep its rows.
 */
final class MatchInputs {
    private final Planning planning;
    private final Relation input;
    /** The values of the pattern's input, over the relation's fields. */
    private final List<RexNode> values = new ArrayList<>();

    private final List<Read> reads = new ArrayList<>();

    /** A {@link MatchValue} of some of the {@link #values}. Without a function, it is the latest row's. */
    private record Read(@Nullable MatchValue function, List<Integer> places) {}

    /** The pattern's input, and how to read each column of the {@link MatchRow} from its matches. */
    record Bound(Relation rows, Schema schema, List<MatchRow.Source> sources, List<Aggregated> aggregates) {
        int keptRows() {
            return 1 + sources.stream().mapToInt(MatchRow.Source::offset).max().orElse(0);
        }
    }

    record Aggregated(Aggregate aggregate, int variable) {}

    MatchInputs(Planning planning, Relation input) {
        this.planning = planning;
        this.input = input;
    }

    /** The field of the pattern's input that will hold a value. */
    int place(RexNode value) {
        return indexIn(values, value);
    }

    private static <T> int indexIn(List<T> list, T item) {
        if (!list.contains(item)) {
            list.add(item);
        }
        return list.indexOf(item);
    }

    /** An expression of DEFINE or MEASURES, as one over the columns of the {@link MatchRow}. */
    RexNode rewrite(RexNode expression) {
        return plain(expression).accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef field) {
                return column(null, List.of(field), field);
            }

            @Override
            public RexNode visitCall(RexCall call) {
                return call.getOperator() instanceof MatchValue function
                        ? column(function, call.getOperands(), call)
                        : super.visitCall(call);
            }
        });
    }

    private RexNode column(@Nullable MatchValue function, List<RexNode> arguments, RexNode written) {
        Read read = new Read(function, arguments.stream().map(this::place).toList());
        return new RexInputRef(indexIn(reads, read), written.getType());
    }

    /** Takes away the navigation that Calcite puts around every column and measure. What the user wrote is a {@link MatchValue} by now. */
    static RexNode plain(RexNode expression) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitPatternFieldRef(RexPatternFieldRef field) {
                return new RexInputRef(field.getIndex(), field.getType());
            }

            @Override
            public RexNode visitCall(RexCall call) {
                return call.isA(Set.of(SqlKind.PREV, SqlKind.LAST, SqlKind.FINAL, SqlKind.RUNNING))
                        ? call.getOperands().get(0).accept(this)
                        : super.visitCall(call);
            }
        });
    }

    /** Adds the operators that make the pattern's input, whose key is in some of its fields. */
    Bound bind(List<Integer> key) {
        Relation rows = planning.project(
                input, values, values.stream().map(input::nameFor).toList(), Map.of());
        ColumnNames names = ColumnNames.beside(rows.flow().schema());
        Map<Read, String> lagged = new LinkedHashMap<>();
        List<Rolling> lags = new ArrayList<>();
        for (Read read : reads) {
            if (read.function != null
                    && read.function.reading() == MatchValue.Reading.PREV
                    && read.function.offset() > 0) {
                String name = names.take("prev");
                lagged.put(read, name);
                lags.add(Rolling.lag(rows.namesOf(read.places).get(0), read.function.offset())
                        .as(name));
            }
        }
        if (!lags.isEmpty()) {
            KeyedStateRules.requireRecurringKey(rows, key, SqlKind.MATCH_RECOGNIZE, "PARTITION BY", planning);
            KeyedResults rolled = KeyedStateRules.limited(rows.keyBy(key), planning)
                    .named(planning.operatorName("prev"))
                    .rolling(lags.toArray(Rolling[]::new));
            planning.late(rows, rolled.late());
            rows = rows.in(rolled);
        }
        return bind(rows, lagged);
    }

    private Bound bind(Relation rows, Map<Read, String> lagged) {
        Schema.Builder schema = Schema.builder();
        List<MatchRow.Source> sources = new ArrayList<>();
        List<Aggregated> aggregates = new ArrayList<>();
        for (Read read : reads) {
            String name = "value_" + sources.size();
            MatchValue function = read.function;
            MatchValue.Reading reading = function == null ? MatchValue.Reading.LAST : function.reading();
            int variable = function == null ? MatchValue.ALL : function.variable();
            List<String> arguments = rows.namesOf(read.places);
            Column column;
            if (function != null && reading == MatchValue.Reading.AGGREGATE) {
                Aggregate aggregate = planning.aggregate(function.aggregate(), false, arguments)
                        .as(name)
                        .label(function.aggregate().getName());
                aggregates.add(new Aggregated(aggregate, variable));
                column = RowPattern.columnOf(aggregate, rows.flow().schema());
            } else {
                column = rows.flow().schema().column(lagged.getOrDefault(read, arguments.get(0)));
            }
            int offset = function == null || reading == MatchValue.Reading.PREV ? 0 : function.offset();
            sources.add(new MatchRow.Source(reading, variable, offset, column));
            schema.column(name, column.type());
        }
        return new Bound(rows, schema.build(), sources, aggregates);
    }
}
