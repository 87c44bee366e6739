package io.millrace.sql.internal.plan;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.sql.internal.parse.BookFunction;
import io.millrace.sql.internal.plan.match.MatchRecognize;
import io.millrace.sql.internal.plan.over.OverColumns;
import io.millrace.sql.internal.plan.over.TopRanks;
import io.millrace.sql.internal.plan.over.WindowTop;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.query.ResultKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableIntList;

/**
 * The fields of one step that make its {@link ResultKey}.
 *
 * @param window every field that names the rows' window, of which any one will do
 */
record KeyFields(List<Integer> key, List<Integer> window, boolean isUnique) {
    private static final String SYMBOL = "symbol";
    private static final KeyFields NONE = new KeyFields(List.of(), List.of(), false);

    static KeyFields ofTable(Schema schema) {
        List<Integer> symbol = schema.columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(SYMBOL))
                .map(Column::index)
                .limit(1)
                .toList();
        return new KeyFields(symbol, List.of(), false);
    }

    /** Follows the key up from the tables, through a step that has been planned. */
    static KeyFields of(RelNode node, Planning planning, Map<String, KeyFields> tables) {
        if (node instanceof TableScan scan) {
            return tables.getOrDefault(scan.getTable().getQualifiedName().get(0), NONE);
        }
        Optional<BookFunction> book = OrderBooks.calledBy(node);
        if (book.isPresent()) {
            return new KeyFields(book.get().partition(node.getInput(0).getRowType()), List.of(), false);
        }
        if (node instanceof Aggregate step) {
            KeyFields groups = ofGroups(step.getGroupCount(), planning.of(step));
            // The sessions of several keys may share one bound and not the other, and one key's bars may share both.
            boolean isAmbiguous = planning.of(step).grouping().isBars()
                    || (groups.window.size() > 1 && hasWindowsByKey(step.getInput(), planning));
            return isAmbiguous ? new KeyFields(groups.key, groups.window, false) : groups;
        }
        if (node instanceof SetOp step && !step.all) {
            return ofGroups(step.getRowType().getFieldCount(), planning.of(step));
        }
        if (node instanceof Match match) {
            return new KeyFields(
                    ImmutableIntList.range(0, MatchRecognize.partition(match).size()), List.of(), false);
        }
        List<KeyFields> inputs = node.getInputs().stream()
                .map(input -> of(input, planning, tables))
                .toList();
        KeyFields first = inputs.get(0);
        if (node instanceof Project project) {
            return OverColumns.oversIn(project).stream()
                    .filter(over -> WindowTop.ranksResults(over, planning.of(project.getInput())))
                    .findFirst()
                    .map(rank -> first.ranked(rank, project.getProjects()))
                    .orElseGet(() -> first.orPartitionOf(project).projected(project.getProjects()));
        }
        if (node instanceof Filter filter) {
            return TopRanks.keyOf(filter, planning)
                    .map(top -> new KeyFields(top.fields(), List.of(), top.isUnique()))
                    .orElse(first);
        }
        if (node instanceof Sort) {
            return first;
        }
        // A join or a union may give several rows for one key.
        boolean agree = node instanceof Join || inputs.stream().allMatch(input -> input.key.equals(first.key));
        return agree ? new KeyFields(first.key, first.window, false) : NONE;
    }

    private static boolean hasWindowsByKey(RelNode node, Planning planning) {
        return node instanceof Aggregate
                ? planning.of(node).grouping().hasWindowsByKey()
                : node.getInputs().stream().anyMatch(input -> hasWindowsByKey(input, planning));
    }

    private static KeyFields ofGroups(int keys, Relation rows) {
        List<Integer> key = new ArrayList<>();
        List<Integer> window = new ArrayList<>();
        for (int field = 0; field < keys; field++) {
            boolean isOfWindow = rows.isWindowBound(field) || rows.timeFields().contains(field);
            (isOfWindow ? window : key).add(field);
        }
        return new KeyFields(key, window, true);
    }

    /** Rows that have no key of their own go by the columns that an OVER partitions them by. */
    private KeyFields orPartitionOf(Project project) {
        if (isUnique || !placesOf(key, project.getProjects()).isEmpty()) {
            return this;
        }
        List<Integer> partition = project.getProjects().stream()
                .filter(RexOver.class::isInstance)
                .limit(1)
                .flatMap(over -> ((RexOver) over).getWindow().partitionKeys.stream())
                .map(KeyFields::fieldOf)
                .filter(field -> field >= 0)
                .toList();
        return new KeyFields(partition, window, false);
    }

    /** The field that a value is, or -1. A join's USING gives the first of two equal fields that is not null. */
    private static int fieldOf(RexNode value) {
        RexNode first = value instanceof RexCall call && call.isA(SqlKind.COALESCE)
                ? call.getOperands().get(0)
                : value;
        return first instanceof RexInputRef field ? field.getIndex() : -1;
    }

    private KeyFields projected(List<RexNode> values) {
        List<Integer> keptKey = placesOf(key, values);
        List<Integer> keptWindow = placesOf(window, values);
        boolean keepsAll = keptKey.size() == key.size() && keptWindow.isEmpty() == window.isEmpty();
        return new KeyFields(keptKey, keptWindow, isUnique && keepsAll);
    }

    private KeyFields ranked(RexOver rank, List<RexNode> values) {
        List<Integer> keptWindow = placesOf(window, values);
        List<Integer> groups = rank.getWindow().partitionKeys.stream()
                .filter(value -> !(value instanceof RexInputRef field && window.contains(field.getIndex())))
                .map(values::indexOf)
                .toList();
        List<Integer> ranked = new ArrayList<>(keptWindow.stream().limit(1).toList());
        groups.stream().filter(group -> group >= 0).forEach(ranked::add);
        int place = values.indexOf(rank);
        if (place >= 0) {
            ranked.add(place);
        }
        return new KeyFields(
                ranked, keptWindow, place >= 0 && !groups.contains(-1) && keptWindow.isEmpty() == window.isEmpty());
    }

    /** Where a projection has these fields unchanged. */
    private static List<Integer> placesOf(List<Integer> fields, List<RexNode> values) {
        List<Integer> sources = values.stream().map(KeyFields::fieldOf).toList();
        return fields.stream().map(sources::indexOf).filter(place -> place >= 0).toList();
    }

    ResultKey named(List<String> names) {
        List<String> columns = key.isEmpty() && !isUnique
                ? names.stream().filter(SYMBOL::equalsIgnoreCase).limit(1).toList()
                : key.stream().map(names::get).toList();
        return new ResultKey(columns, window.stream().limit(1).map(names::get).toList(), isUnique);
    }
}
