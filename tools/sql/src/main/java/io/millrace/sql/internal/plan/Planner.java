package io.millrace.sql.internal.plan;

import io.millrace.Flow;
import io.millrace.extension.RowFilter;
import io.millrace.row.Schema;
import io.millrace.sql.internal.expression.Expressions;
import io.millrace.sql.internal.expression.function.UnsupportedExpressionException;
import io.millrace.sql.internal.parse.Analysis;
import io.millrace.sql.internal.parse.Nesting;
import io.millrace.sql.internal.parse.QuerySize;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.plan.aggregate.FilterGuards;
import io.millrace.sql.internal.plan.aggregate.RunningAggregation;
import io.millrace.sql.internal.plan.aggregate.WindowAggregation;
import io.millrace.sql.internal.plan.aggregate.WindowRegrouping;
import io.millrace.sql.internal.plan.join.Joins;
import io.millrace.sql.internal.plan.over.OverColumns;
import io.millrace.sql.internal.plan.over.WindowTop;
import io.millrace.sql.internal.relation.ColumnCopy;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.QueryFlows;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.Translation;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlResults;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The tables of one pipeline, and the way from a query's text to its operators. */
public final class Planner {
    /** The first that accepts a step translates it. */
    private static final List<Translation> TRANSLATIONS = List.of(
            new WindowAggregation(),
            new WindowRegrouping(),
            new WindowTop(),
            new Joins(),
            new OverColumns(),
            new RunningAggregation(),
            new UnionAll(),
            new RowSteps());

    private final Map<String, Relation> relations = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Schema> schemas = new LinkedHashMap<>();
    private final Map<String, QuerySize> sizes = new HashMap<>();
    private final Map<String, KeyFields> keys = new HashMap<>();

    public void table(String name, Flow rows, @Nullable String timeColumn, boolean endless) {
        requireFree(name);
        Schema schema = rows.schema();
        Set<Integer> time = timeColumn == null
                ? Set.of()
                : Set.of(schema.timestamp(timeColumn).index());
        relations.put(
                name, new Relation(rows, schema.columns(), time, -1, -1, endless, Set.of(name), Grouping.UNKNOWN));
        schemas.put(name, schema);
        keys.put(name, KeyFields.ofTable(schema));
    }

    public SqlResults query(String name, String sql, QuerySettings settings, ZoneId zone) {
        requireFree(name);
        return Nesting.onLargeStack(() -> plan(name, new SqlText(sql), settings, zone));
    }

    private SqlResults plan(String name, SqlText text, QuerySettings settings, ZoneId zone) {
        Analysis analysis = new Analysis(text, schemas, sizes);
        RelRoot root = analysis.query();
        Planning planning = new Planning(
                Planner::translate, name, text, root.rel, relations, settings, zone, analysis.rexBuilder());
        Relation relation = planning.of(root.rel);
        planning.settings().requireAllUsed();
        List<String> names = root.validatedRowType.getFieldNames().stream()
                .map(new ColumnNames(List.of())::take)
                .toList();
        Flow rows = ColumnCopy.of(relation, names);
        relations.put(name, relation);
        schemas.put(name, rows.schema());
        KeyFields key = KeyFields.of(root.rel, planning, keys);
        keys.put(name, key);
        sizes.put(name.toLowerCase(Locale.ROOT), analysis.size().asTable());
        return new QueryFlows(rows, key.named(names), List.copyOf(planning.late()));
    }

    private static Optional<Relation> translate(RelNode node, Planning planning) {
        RelNode guarded = FilterGuards.applyTo(node);
        return TRANSLATIONS.stream()
                .map(translation -> translation.translate(guarded, planning))
                .flatMap(Optional::stream)
                .findFirst();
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
