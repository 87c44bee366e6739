package io.millrace.sql.internal.relation;

import io.millrace.Flow;
import io.millrace.KeyedFlow;
import io.millrace.internal.batch.ColumnPicker;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The rows of one step of a plan. The flow may have more columns than the step has fields, and under other names.
 *
 * @param columns the flow's column for each of the step's fields
 * @param timeFields the fields that equal the rows' event time
 * @param windowStart the field that holds the start of the window that a row is a result of, or -1
 * @param windowEnd the field that holds its end, or -1
 * @param endless whether the rows may never end
 * @param tables the registered tables that feed it
 * @param grouping what the rows are results of, where that is known
 * @param everNew the fields that are {@linkplain TimeLineage ever new}
 * @param clockFields the fields that hold the journal clock, from PROCTIME()
 */
public record Relation(
        Flow flow,
        List<Column> columns,
        Set<Integer> timeFields,
        int windowStart,
        int windowEnd,
        boolean endless,
        Set<String> tables,
        Grouping grouping,
        ImmutableBitSet everNew,
        Set<Integer> clockFields) {
    /** The results of an aggregation of these rows, with some named columns as fields. None of them is known as a time. */
    public Relation aggregated(Flow results, List<String> fields, Grouping by) {
        List<Column> named = fields.stream().map(results.schema()::column).toList();
        return new Relation(results, named, Set.of(), -1, -1, endless, tables, by, ImmutableBitSet.of(), Set.of());
    }

    public Relation withTimes(Set<Integer> times, int start, int end) {
        return new Relation(flow, columns, times, start, end, endless, tables, grouping, everNew, clockFields);
    }

    /** The same rows, known to end, as those after a LIMIT do. */
    public Relation ended() {
        return new Relation(
                flow,
                columns,
                timeFields,
                windowStart,
                windowEnd,
                false,
                tables,
                grouping,
                ImmutableBitSet.of(),
                clockFields);
    }

    /** With one more of its fields known to hold the journal clock. */
    public Relation withClock(int field) {
        Set<Integer> clocks = new TreeSet<>(clockFields);
        clocks.add(field);
        return new Relation(
                flow,
                columns,
                timeFields,
                windowStart,
                windowEnd,
                endless,
                tables,
                grouping,
                everNew.set(field),
                clocks);
    }

    /** The same times and grouping, for the rows of a join or a union of some inputs. */
    public Relation combining(List<Relation> inputs, Flow results, List<Column> fields) {
        Set<String> all = new TreeSet<>();
        inputs.forEach(input -> all.addAll(input.tables));
        boolean anyEndless = inputs.stream().anyMatch(Relation::endless);
        return new Relation(
                results, fields, timeFields, windowStart, windowEnd, anyEndless, all, grouping, everNew, clockFields);
    }

    /** What to call a column that will hold a value. */
    public String nameFor(RexNode value) {
        return value instanceof RexInputRef field
                ? columns.get(field.getIndex()).name()
                : "expression";
    }

    /** The names of the columns that hold some fields. */
    public List<String> namesOf(Collection<Integer> fields) {
        return fields.stream().map(field -> columns.get(field).name()).toList();
    }

    /** The flow, keyed by the different columns that hold some fields. */
    public KeyedFlow keyBy(Collection<Integer> fields) {
        return flow.keyBy(namesOf(fields).stream().distinct().toArray(String[]::new));
    }

    /** The same fields, in a flow that has at least the same columns. */
    public Relation in(Flow other) {
        List<Column> same = columns.stream()
                .map(column -> other.schema().column(column.name()))
                .toList();
        return new Relation(
                other, same, timeFields, windowStart, windowEnd, endless, tables, grouping, everNew, clockFields);
    }

    /** With one more field, for a column of the flow. */
    public Relation plus(String column) {
        List<Column> more = new ArrayList<>(columns);
        more.add(flow.schema().column(column));
        return new Relation(
                flow, more, timeFields, windowStart, windowEnd, endless, tables, grouping, everNew, clockFields);
    }

    public Relation groupedBy(Grouping other) {
        return new Relation(
                flow, columns, timeFields, windowStart, windowEnd, endless, tables, other, everNew, clockFields);
    }

    /** With the fields that are ever new, to which it adds its own times. */
    Relation withEverNew(ImmutableBitSet fields) {
        ImmutableBitSet all = endless
                ? fields.union(ImmutableBitSet.of(timeFields)).union(ImmutableBitSet.of(clockFields))
                : ImmutableBitSet.of();
        return new Relation(
                flow, columns, timeFields, windowStart, windowEnd, endless, tables, grouping, all, clockFields);
    }

    /** The relation whose fields are these values of this one's, and lie in the given columns. */
    Relation projected(List<RexNode> values, Flow rows, List<Column> places) {
        List<Integer> sources = values.stream().map(this::source).toList();
        Set<Integer> times = placesOf(timeFields, sources);
        int start = sources.indexOf(windowStart);
        return new Relation(
                rows,
                places,
                times,
                start,
                sources.indexOf(windowEnd),
                endless,
                tables,
                grouping,
                TimeLineage.of(values, everNew),
                placesOf(clockFields, sources));
    }

    private static Set<Integer> placesOf(Set<Integer> fields, List<Integer> sources) {
        return IntStream.range(0, sources.size())
                .filter(place -> fields.contains(sources.get(place)))
                .boxed()
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The field that a value equals, or a negative number. A join's USING gives the first of two that is not null, and a time never is. */
    public int source(RexNode value) {
        if (value instanceof RexCall call
                && call.isA(SqlKind.COALESCE)
                && call.getOperands().get(0) instanceof RexInputRef field
                && (timeFields.contains(field.getIndex()) || isWindowBound(field.getIndex()))) {
            return field.getIndex();
        }
        return value instanceof RexInputRef field ? field.getIndex() : Integer.MIN_VALUE;
    }

    /** Whether a field holds the start or the end of the rows' window. */
    public boolean isWindowBound(int field) {
        return IntStream.of(windowStart, windowEnd)
                .anyMatch(bound -> bound >= 0 && columns.get(bound).equals(columns.get(field)));
    }

    /** Whether its flow has this schema, and its fields are just that flow's columns. */
    public boolean isFlowOf(Schema schema) {
        return flow.schema().equals(schema) && columns.equals(flow.schema().columns());
    }

    /** A flow with just its fields, under these names. It is its own, if that has them already. */
    public Flow asFlow(List<String> names) {
        Schema.Builder builder = Schema.builder();
        for (int i = 0; i < names.size(); i++) {
            builder.column(names.get(i), columns.get(i).type());
        }
        Schema schema = builder.build();
        return isFlowOf(schema) ? flow : flow.map(schema, new ColumnPicker(columns));
    }
}
