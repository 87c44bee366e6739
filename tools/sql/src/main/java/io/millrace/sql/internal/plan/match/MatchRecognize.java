package io.millrace.sql.internal.plan.match;

import com.google.common.collect.Iterables;
import io.millrace.AfterMatch;
import io.millrace.KeyedResults;
import io.millrace.RowPattern;
import io.millrace.extension.RowCondition;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.sql.internal.expression.Expressions;
import io.millrace.sql.internal.expression.Fingerprints;
import io.millrace.sql.internal.parse.MatchValue;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.query.SqlException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlMatchRecognize;
import org.apache.calcite.sql.type.SqlTypeName;

/** MATCH_RECOGNIZE, with Flink's choice between matches: one step of a {@link RowPattern} for each variable. */
public final class MatchRecognize {
    private static final int NANO_DIGITS_OF_MILLI = 6;

    private final Match match;
    private final Planning planning;
    private final Relation input;
    private final List<PatternVariable> variables;
    private final List<String> steps;
    /** The last variable that no match can leave out. A match ends as soon as that has its least number of rows. */
    private final int lastRequired;

    private MatchRecognize(Match match, Planning planning) {
        this.match = match;
        this.planning = planning;
        input = planning.of(match.getInput());
        variables = PatternVariable.in(match.getPattern());
        steps = IntStream.rangeClosed(1, variables.size())
                .mapToObj(number -> "step" + number)
                .toList();
        lastRequired = IntStream.range(0, variables.size())
                .filter(i -> variables.get(i).min() > 0)
                .max()
                .orElse(-1);
    }

    public static Relation translate(Match match, Planning planning) {
        MatchRecognize plan = new MatchRecognize(match, planning);
        plan.check();
        try {
            return plan.addOperators();
        } catch (SqlException e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw plan.refuse(String.valueOf(e.getMessage()));
        }
    }

    private void check() {
        if (input.flow().canUpdate()) {
            throw refuse(
                    KeyedStateRules.refusalOfUpdates("MATCH_RECOGNIZE", "it would take each version for a new row"));
        }
        if (!input.timeFields().contains(timeField())) {
            throw refuse("MATCH_RECOGNIZE needs ORDER BY the event time, and '"
                    + match.getInput().getRowType().getFieldNames().get(timeField())
                    + "' is not that. Order by the table's time column, and select it unchanged on the way here.");
        }
        if (lastRequired < 0) {
            throw refuse("This PATTERN could match no rows at all. Give it a variable that takes at least one.");
        }
        for (PatternVariable variable : variables) {
            if (variable.max() < Math.max(1, variable.min())) {
                throw refuse("The quantifier of " + variable.name()
                        + " allows no rows. Give it a most that is at least 1, and not below its least.");
            }
        }
        for (PatternVariable variable : variables.subList(lastRequired, variables.size())) {
            if (variable.isGreedy()) {
                throw refuse(
                        "PATTERN cannot end with the greedy variable " + variable.name()
                                + ". Add a variable for the row that ends it, with the opposite condition, or make it reluctant with ?.");
            }
        }
    }

    private int timeField() {
        return match.getOrderKeys().getFieldCollations().get(0).getFieldIndex();
    }

    private Relation addOperators() {
        MatchInputs inputs = new MatchInputs(planning, input);
        List<RexNode> partition = partition(match).stream()
                .map(field -> planning.field(input, field))
                .toList();
        List<Integer> key = (partition.isEmpty() ? List.of(planning.always()) : partition)
                .stream().map(inputs::place).toList();
        // Late rows show their time, and expressions that read nothing still have a row.
        inputs.rewrite(planning.field(input, timeField()));
        List<RexNode> written = Stream.concat(partition.stream(), match.getMeasures().values().stream())
                .toList();
        List<RexNode> results = written.stream().map(inputs::rewrite).toList();
        List<RexNode> conditions = variables.stream()
                .map(variable ->
                        inputs.rewrite(match.getPatternDefinitions().getOrDefault(variable.name(), planning.always())))
                .toList();
        Set<Integer> times = IntStream.range(0, written.size())
                .filter(field -> MatchInputs.plain(written.get(field)) instanceof RexCall call
                        && call.getOperator() instanceof MatchValue value
                        && value.reading() == MatchValue.Reading.ROWTIME)
                .boxed()
                .collect(Collectors.toCollection(TreeSet::new));

        MatchInputs.Bound bound = inputs.bind(key);
        Optional<Duration> limit = timeLimit();
        if (limit.isEmpty() && input.endless()) {
            requireBounded(!times.isEmpty());
            KeyedStateRules.requireRecurringKey(bound.rows(), key, SqlKind.MATCH_RECOGNIZE, "PARTITION BY", planning);
        }
        RowPattern pattern = pattern(bound, conditions, results);
        KeyedResults matches = bound.rows()
                .keyBy(key)
                .named(planning.operatorName("pattern"))
                .match(limit.map(pattern::within).orElseGet(pattern::withoutTimeLimit));
        matches.fingerprint(fingerprint(bound, conditions, results));
        planning.late(input, matches.late());
        List<String> names =
                matches.schema().columns().stream().map(Column::name).toList();
        return input.aggregated(matches, names, Grouping.UNKNOWN).withTimes(times, -1, -1);
    }

    /** The input's fields in PARTITION BY, as they are written. The results begin with them. */
    public static List<Integer> partition(Match match) {
        return match
                .getRowType()
                .getFieldNames()
                .subList(
                        0,
                        match.getRowType().getFieldCount() - match.getMeasures().size())
                .stream()
                .map(name -> Objects.requireNonNull(
                                match.getInput().getRowType().getField(name, false, false))
                        .getIndex())
                .toList();
    }

    private RowPattern pattern(MatchInputs.Bound bound, List<RexNode> conditions, List<RexNode> results) {
        MatchRow.Shape shape = new MatchRow.Shape(bound.schema(), bound.sources(), steps);
        Expressions expressions = planning.expressions(bound.schema().columns());
        IntFunction<RowCondition> definition = i -> conditions.get(i).isAlwaysTrue()
                ? (row, earlier) -> true
                : new Definition(
                        expressions.filter(conditions.get(i)),
                        WordCondition.of(conditions.get(i), bound.schema().columns())
                                .orElse(null),
                        shape,
                        i);
        RowPattern pattern = RowPattern.begin(steps.get(0), definition.apply(0));
        for (int i = 0; i < steps.size(); i++) {
            pattern = variables.get(i).quantify(i == 0 ? pattern : pattern.next(steps.get(i), definition.apply(i)));
        }
        for (MatchInputs.Aggregated each : bound.aggregates()) {
            pattern = each.variable() == MatchValue.ALL
                    ? pattern.aggregate(each.aggregate())
                    : pattern.aggregate(each.aggregate(), steps.get(each.variable()));
        }
        Schema.Builder columns = Schema.builder();
        ColumnNames names = new ColumnNames(List.of());
        for (int i = 0; i < results.size(); i++) {
            columns.column(names.take(match.getRowType().getFieldNames().get(i)), expressions.typeOf(results.get(i)));
        }
        Schema schema = columns.build();
        return pattern.keeping(bound.keptRows())
                .afterMatch(skip())
                .select(schema, new Measures(expressions.mapper(results, schema), shape));
    }

    /** What the conditions and measures compute, and where in a match they find their values. */
    private String fingerprint(MatchInputs.Bound bound, List<RexNode> conditions, List<RexNode> results) {
        Fingerprints fingerprints =
                planning.expressions(bound.schema().columns()).fingerprints();
        List<String> sources = bound.sources().stream()
                .map(source -> source.reading() + " " + source.variable() + " " + source.offset() + " "
                        + source.column().name())
                .toList();
        return Fingerprints.digest(fingerprints.of(conditions) + fingerprints.of(results) + sources);
    }

    private AfterMatch skip() {
        if (match.getAfter() instanceof RexCall call) {
            String name = RexLiteral.stringValue(call.getOperands().get(0));
            String step = steps.get(
                    Iterables.indexOf(variables, variable -> variable.name().equals(name)));
            return call.isA(SqlKind.SKIP_TO_FIRST) ? AfterMatch.skipToFirst(step) : AfterMatch.skipToLast(step);
        }
        return ((RexLiteral) match.getAfter()).getValue() == SqlMatchRecognize.AfterOption.SKIP_PAST_LAST_ROW
                ? AfterMatch.skipPastLastRow()
                : AfterMatch.skipToNextRow();
    }

    private Optional<Duration> timeLimit() {
        RexNode within = match.getInterval();
        if (within == null) {
            return planning.settings().stateTtl();
        }
        BigDecimal millis =
                SqlTypeName.DAY_INTERVAL_TYPES.contains(within.getType().getSqlTypeName())
                        ? ((RexLiteral) within).getValueAs(BigDecimal.class)
                        : null;
        if (millis == null || millis.signum() <= 0) {
            throw refuse("WITHIN takes a positive span in days or less, such as INTERVAL '10' MINUTE.");
        }
        return Optional.of(Duration.ofMillis(millis.longValue())
                .plusNanos(millis.remainder(BigDecimal.ONE)
                        .movePointRight(NANO_DIGITS_OF_MILLI)
                        .longValue()));
    }

    private void requireBounded(boolean givesTime) {
        for (PatternVariable variable : variables.subList(0, lastRequired)) {
            if (variable.max() == PatternVariable.UNBOUNDED || (givesTime && variable.varies())) {
                String problem = variable.max() == PatternVariable.UNBOUNDED
                        ? " may take any number of rows, so on an endless input partial matches could pile up for ever."
                        : " takes a varying number of rows, so on an endless input a match could hold MATCH_ROWTIME back for ever.";
                throw refuse("The variable " + variable.name() + problem
                        + " Add WITHIN INTERVAL '1' HOUR after PATTERN, or set state_ttl.");
            }
        }
    }

    private SqlException refuse(String problem) {
        return planning.refuse(SqlKind.MATCH_RECOGNIZE, problem);
    }
}
