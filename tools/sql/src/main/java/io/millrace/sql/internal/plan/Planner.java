package io.millrace.sql.internal.plan;

import io.millrace.Flow;
import io.millrace.extension.RowFilter;
import io.millrace.row.Schema;
import io.millrace.sql.internal.expression.Expressions;
import io.millrace.sql.internal.expression.Fingerprints;
import io.millrace.sql.internal.expression.function.UnsupportedExpressionException;
import io.millrace.sql.internal.parse.Analysis;
import io.millrace.sql.internal.parse.FunctionNames;
import io.millrace.sql.internal.parse.Nesting;
import io.millrace.sql.internal.parse.QuerySize;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.parse.WithClock;
import io.millrace.sql.internal.plan.aggregate.FilterGuards;
import io.millrace.sql.internal.plan.aggregate.RunningAggregation;
import io.millrace.sql.internal.plan.aggregate.TimeColumn;
import io.millrace.sql.internal.plan.aggregate.WindowAggregation;
import io.millrace.sql.internal.plan.aggregate.WindowAssignment;
import io.millrace.sql.internal.plan.aggregate.WindowRegrouping;
import io.millrace.sql.internal.plan.join.Joins;
import io.millrace.sql.internal.plan.join.Subqueries;
import io.millrace.sql.internal.plan.match.MatchRecognize;
import io.millrace.sql.internal.plan.over.OrderBy;
import io.millrace.sql.internal.plan.over.OverColumns;
import io.millrace.sql.internal.plan.over.TopRanks;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.QueryFlows;
import io.millrace.sql.internal.relation.RangedScan;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.SettingsInUse;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlResults;
import io.millrace.sql.query.TableRange;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The tables of one pipeline, and the way from a query's text to its operators. */
public final class Planner {

    private final Map<String, Relation> relations = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Schema> schemas = new LinkedHashMap<>();
    private final FunctionNames functions = new FunctionNames();
    private final Map<String, QuerySize> sizes = new HashMap<>();
    private final Map<String, KeyFields> keys = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, TableRange> ranges = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, List<RangedScan>> scansOfQueries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public void table(String name, Flow rows, @Nullable String timeColumn, boolean endless) {
        requireFree(name);
        Schema schema = rows.schema();
        Set<Integer> time = timeColumn == null
                ? Set.of()
                : Set.of(schema.timestamp(timeColumn).index());
        relations.put(
                name,
                new Relation(
                        rows,
                        schema.columns(),
                        time,
                        -1,
                        -1,
                        endless,
                        Set.of(name),
                        Grouping.UNKNOWN,
                        ImmutableBitSet.of(),
                        Set.of()));
        schemas.put(name, schema);
        functions.useParametersOf(rows);
        keys.put(name, KeyFields.ofTable(schema));
    }

    public void primaryKey(String table, List<String> columns) {
        Schema schema = registered(table).flow().schema();
        List<Integer> fields =
                columns.stream().map(column -> schema.column(column).index()).toList();
        keys.put(table, new KeyFields(fields, List.of(), true));
    }

    public FunctionNames functions() {
        return functions;
    }

    public void range(String table, TableRange range) {
        registered(table);
        ranges.put(table, range);
    }

    private Relation registered(String table) {
        Relation rows = relations.get(table);
        if (rows == null || scansOfQueries.containsKey(table)) {
            throw new IllegalArgumentException("There is no table named '" + table + "'. Register it first.");
        }
        return rows;
    }

    public TableRange rangeToRead(String table) {
        TableRange own = ranges.getOrDefault(table, new TableRange(Instant.MIN, Instant.MAX));
        List<RangedScan> scans = scansOfQueries.values().stream()
                .flatMap(List::stream)
                .filter(scan -> scan.table().equalsIgnoreCase(table))
                .toList();
        return new TableRange(
                scans.stream()
                        .map(RangedScan::since)
                        .min(Comparator.naturalOrder())
                        .orElse(own.since()),
                scans.stream()
                        .map(RangedScan::until)
                        .max(Comparator.naturalOrder())
                        .orElse(own.until()));
    }

    public SqlResults query(String name, String sql, SettingsInUse settings, ZoneId zone) {
        requireFree(name);
        return Nesting.onLargeStack(() -> plan(name, new SqlText(sql), settings, zone));
    }

    private SqlResults plan(String name, SqlText text, SettingsInUse settings, ZoneId zone) {
        Analysis analysis = new Analysis(text, schemas, sizes).calling(functions);
        RelRoot written = analysis.query();
        RelRoot root = written.withRel(Subqueries.asJoins(written.rel, text));
        // An ORDER BY at the top may have added fields to sort by.
        RelNode top = root.isRefTrivial() ? root.rel : root.project();
        Planning planning = new Planning(this::translate, name, text, top, settings, zone);
        Relation relation = planning.of(top);
        planning.settings().requireAllUsed();
        List<String> names = root.validatedRowType.getFieldNames().stream()
                .map(new ColumnNames(List.of())::take)
                .toList();
        Flow rows = relation.asFlow(names);
        relations.put(name, relation);
        schemas.put(name, rows.schema());
        KeyFields key = KeyFields.of(top, planning, keys);
        keys.put(name, key);
        scansOfQueries.put(name, planning.scans());
        sizes.put(name.toLowerCase(Locale.ROOT), analysis.size().asTable());
        return new QueryFlows(rows, key.named(names), List.copyOf(planning.late()), settings.usesCalendar());
    }

    /** Adds the operators of one step. Where several forms could apply, the most special is tried first. */
    private Relation translate(RelNode node, Planning planning) {
        if (node instanceof TableScan scan) {
            return scan(scan.getTable().getQualifiedName().get(0), planning);
        }
        if (node instanceof Project project) {
            return project.containsOver()
                    ? OverColumns.translate(project, planning)
                    : Joins.translate(project, planning)
                            .orElseGet(() ->
                                    planning.select(planning.of(project.getInput()), project.getProjects(), project));
        }
        if (node instanceof Filter filter) {
            return TopRanks.translate(filter, planning)
                    .or(() -> Joins.translate(filter, planning))
                    .orElseGet(() -> planning.filter(planning.of(filter.getInput()), filter.getCondition()));
        }
        if (node instanceof Aggregate written) {
            Aggregate step = FilterGuards.applyTo(written);
            return WindowAggregation.translate(step, planning)
                    .or(() -> WindowRegrouping.translate(step, planning))
                    .or(() -> FirstSeen.translate(step, planning))
                    .orElseGet(() -> RunningAggregation.translate(step, planning));
        }
        if (node instanceof Join join) {
            return Joins.translate(join, List.of(), planning);
        }
        if (node instanceof Sort sort) {
            return OrderBy.translate(sort, planning);
        }
        if (node instanceof Match match) {
            return MatchRecognize.translate(match, planning);
        }
        if (node instanceof SetOp step) {
            return SetOperations.translate(step, planning);
        }
        if (node instanceof WithClock step) {
            return TimeColumn.translate(step, planning);
        }
        if (node instanceof TableFunctionScan scan) {
            return OrderBooks.calledBy(scan)
                    .map(book -> OrderBooks.translate(book, scan.getInput(0), planning))
                    .orElseGet(() -> WindowAssignment.translate(scan, planning));
        }
        throw planning.refuse(
                node, "This form of query is not supported. See docs/reference/sql.md for those that are.");
    }

    private Relation scan(String name, Planning planning) {
        Relation rows = Objects.requireNonNull(relations.get(name));
        planning.scans().addAll(scansOfQueries.getOrDefault(name, List.of()));
        TableRange range = ranges.get(name);
        if (range == null || rows.timeFields().isEmpty()) {
            return rows;
        }
        RangedScan scan = new RangedScan(name, range);
        planning.scans().add(scan);
        return rows.in(scan.applyTo(rows.flow()));
    }

    public static String fingerprint(String sql, Schema schema, ZoneId zone) {
        return Nesting.onLargeStack(() -> new Fingerprints(schema.columns(), zone, QuerySettings.defaults())
                .of(List.of(new Analysis(new SqlText(sql), Map.of("t", schema), Map.of()).condition("t"))));
    }

    public static RowFilter condition(String sql, Schema schema, ZoneId zone) {
        return Nesting.onLargeStack(() -> filter(new SqlText(sql), schema, zone));
    }

    private static RowFilter filter(SqlText text, Schema schema, ZoneId zone) {
        Analysis analysis = new Analysis(text, Map.of("t", schema), Map.of());
        RexNode condition = analysis.condition("t");
        try {
            return new Expressions(schema.columns(), zone, QuerySettings.defaults(), node -> "a value")
                    .filter(condition);
        } catch (UnsupportedExpressionException e) {
            throw SqlText.refuse(text.placeOf(e.node()), String.valueOf(e.getMessage()));
        }
    }

    private void requireFree(String name) {
        if (relations.containsKey(name)) {
            throw new IllegalArgumentException(
                    "There is already a table or query named '" + name + "'. Choose another name.");
        }
    }
}
