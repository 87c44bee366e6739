package io.millrace.sql.internal.plan.over;

import io.millrace.Flow;
import io.millrace.KeyedFlow;
import io.millrace.SortKey;
import io.millrace.TopN;
import io.millrace.Ttl;
import io.millrace.row.Column;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** A filter that bounds ROW_NUMBER, RANK or DENSE_RANK, so that only the best rows of each partition need be kept. */
public final class TopRanks {
    private static final BigDecimal MAX_COUNT = BigDecimal.valueOf(Long.MAX_VALUE);

    private final Filter filter;
    private final Project project;
    private final OverClause clause;
    /** The field, after those of the input, that holds the rank. */
    private final RexNode rank;

    private final RexNode condition;
    private final long count;

    /** The fields of a top-N that say which row an update replaces, as far as it has them. */
    public record Key(List<Integer> fields, boolean isUnique) {}

    private TopRanks(Filter filter, Project project, OverClause clause, RexNode rank, RexNode condition, long count) {
        this.filter = filter;
        this.project = project;
        this.clause = clause;
        this.rank = rank;
        this.condition = condition;
        this.count = count;
    }

    /** The filter's rows, or nothing if it bounds no rank, or is better run as a plain filter. */
    public static Optional<Relation> translate(Filter filter, Planning planning) {
        return of(filter, planning)
                .filter(top -> top.ranksResults() || top.ranksRows(planning))
                .map(top -> top.rows(planning));
    }

    /**
     * The key of a filter that is a top-N of plain rows. Where ranks can tie, the rows keep their input's key, unless they update: a row that
     * moves to another partition may be given there before it is retracted here, so the retraction must be applied to the whole row.
     */
    public static Optional<Key> keyOf(Filter filter, Planning planning) {
        return of(filter, planning)
                .filter(top -> !top.ranksResults()
                        && top.ranksRows(planning)
                        && (top.numbersRows() || top.clause.input().flow().canUpdate()))
                .map(top -> new Key(
                        top.keyFields().stream().filter(field -> field >= 0).toList(),
                        top.numbersRows() && !top.keyFields().contains(-1)));
    }

    private boolean numbersRows() {
        return clause.over().getKind() == SqlKind.ROW_NUMBER;
    }

    private static Optional<TopRanks> of(Filter filter, Planning planning) {
        if (!(filter.getInput() instanceof Project project)) {
            return Optional.empty();
        }
        List<RexOver> overs = List.copyOf(OverColumns.oversIn(project));
        if (overs.size() != 1 || !isRank(overs.get(0))) {
            return Optional.empty();
        }
        OverClause clause = new OverClause(overs.get(0), planning.of(project.getInput()));
        RexNode rank =
                new RexInputRef(clause.input().columns().size(), clause.over().getType());
        RexNode condition =
                RelOptUtil.pushPastProject(filter.getCondition(), project).accept(OverColumns.replacing(same -> rank));
        return RelOptUtil.conjunctions(condition).stream()
                .flatMap(each -> highestRank(each, rank).stream())
                .min(Comparator.naturalOrder())
                .map(highest -> new TopRanks(
                        filter,
                        project,
                        clause,
                        rank,
                        condition,
                        highest.max(BigDecimal.ONE).min(MAX_COUNT).longValue()));
    }

    static boolean isRank(RexOver over) {
        return over.isA(EnumSet.of(SqlKind.ROW_NUMBER, SqlKind.RANK, SqlKind.DENSE_RANK));
    }

    /** A rank above which no row meets the condition. */
    private static Optional<BigDecimal> highestRank(RexNode condition, RexNode rank) {
        if (!(condition instanceof RexCall call)) {
            return Optional.empty();
        }
        if (call.getKind() == SqlKind.OR) {
            List<BigDecimal> bounds = call.getOperands().stream()
                    .flatMap(each -> highestRank(each, rank).stream())
                    .toList();
            return bounds.size() == call.getOperands().size()
                    ? bounds.stream().max(Comparator.naturalOrder())
                    : Optional.empty();
        }
        if (!call.isA(SqlKind.BINARY_COMPARISON)) {
            return Optional.empty();
        }
        List<RexNode> sides =
                call.getOperands().stream().map(RexUtil::removeCast).toList();
        int side = sides.indexOf(rank);
        if (side < 0
                || !(sides.get(1 - side) instanceof RexLiteral literal)
                || !(literal.getValue() instanceof BigDecimal bound)) {
            return Optional.empty();
        }
        return switch (side == 0 ? call.getKind() : call.getKind().reverse()) {
            case EQUALS, LESS_THAN_OR_EQUAL -> Optional.of(bound);
            case LESS_THAN ->
                Optional.of(bound.setScale(0, RoundingMode.CEILING).subtract(BigDecimal.ONE));
            default -> Optional.empty();
        };
    }

    private boolean ranksResults() {
        return WindowTop.suits(clause.over(), clause.input(), count);
    }

    /** A rank by event time, and one among rows of one time, are final as soon as they are known, so they need no updates. */
    private boolean ranksRows(Planning planning) {
        Relation input = clause.input();
        boolean rolls = new OverCalls(
                        planning, input, project.getInput().getRowType().getFieldNames())
                .obstacle(clause.over())
                .isEmpty();
        return input.flow().canUpdate() || !(rolls || clause.isSortedAtEachTime());
    }

    private Relation rows(Planning planning) {
        if (ranksResults()) {
            return selected(
                    WindowTop.rank(clause.input(), clause.over(), (int) count, planning),
                    project.getProjects(),
                    planning);
        }
        // Rows are stored, so they keep only what is read. The rank stands in for the other values.
        ImmutableBitSet read = fieldsReadIn(planning.root());
        List<RexNode> values = IntStream.range(0, project.getProjects().size())
                .mapToObj(field -> read.get(field) ? project.getProjects().get(field) : rank)
                .toList();
        ImmutableBitSet needed = RelOptUtil.InputFinder.bits(
                        OverColumns.replacing(same -> rank).apply(values), condition)
                .clear(clause.input().columns().size());
        boolean readsRank = read.asList().stream()
                        .anyMatch(field ->
                                RexOver.containsOver(project.getProjects().get(field)))
                || RelOptUtil.InputFinder.bits(unmet(planning))
                        .get(clause.input().columns().size());
        return selected(rankRows(needed, readsRank, planning), values, planning);
    }

    private Relation selected(Relation ranked, List<RexNode> values, Planning planning) {
        // Stored jobs count the rows that pass the filter of a top-N of results, so that stays whole.
        RexNode rest = ranksResults() ? condition : unmet(planning);
        return planning.select(
                planning.filter(ranked, rest),
                OverColumns.replacing(same -> rank).apply(values),
                project);
    }

    /** The part of the condition that a row which is kept may still fail. */
    private RexNode unmet(Planning planning) {
        return planning.allOf(RelOptUtil.conjunctions(condition).stream()
                .filter(each -> !isImplied(each))
                .toList());
    }

    /** Whether a condition holds for every rank that is kept. */
    private boolean isImplied(RexNode each) {
        boolean isBound = highestRank(each, rank)
                .filter(highest -> highest.compareTo(BigDecimal.valueOf(count)) >= 0)
                .isPresent();
        return isBound
                && !each.isA(SqlKind.OR)
                && (!each.isA(SqlKind.EQUALS)
                        || highestRank(each, rank)
                                .filter(only -> only.compareTo(BigDecimal.ONE) == 0)
                                .isPresent());
    }

    /** The filter's fields that a step, or any below it, reads. */
    private ImmutableBitSet fieldsReadIn(RelNode step) {
        if (step.equals(filter)) {
            return ImmutableBitSet.range(project.getProjects().size());
        } else if (step instanceof Project select && select.getInput().equals(filter)) {
            return RelOptUtil.InputFinder.bits(select.getProjects(), null);
        }
        return ImmutableBitSet.union(
                step.getInputs().stream().map(this::fieldsReadIn).toList());
    }

    /** The best rows of the input, with their rank as one more field, and in place of each that is not needed. */
    private Relation rankRows(ImmutableBitSet needed, boolean readsRank, Planning planning) {
        Relation input = clause.input();
        ExtendedRows wide = new ExtendedRows(planning, input);
        List<Integer> partition = clause.partition().stream().map(wide::place).toList();
        boolean goesByTime = clause.countsBack()
                && OverClause.isEventTime(clause.order().get(0).getKey(), input);
        List<Integer> orderFields = goesByTime
                ? List.of()
                : clause.order().stream().map(key -> wide.place(key.getKey())).toList();
        Relation all = wide.shared();
        List<Integer> kept = needed.union(ImmutableBitSet.of(partition))
                .union(ImmutableBitSet.of(orderFields))
                .asList();
        Relation rows = narrowed(all, kept.isEmpty() ? List.of(0) : kept, planning);
        SortKey[] order = new SortKey[orderFields.size()];
        Arrays.setAll(
                order,
                i -> OverClause.sortKey(
                        clause.order().get(i),
                        all.columns().get(orderFields.get(i)).name()));

        String name = ColumnNames.beside(rows.flow().schema()).take("rank");
        TopN top = clause.countsBack() ? TopN.of(count, order).latestFirst() : TopN.of(count, order);
        top = switch (clause.over().getKind()) {
            case RANK -> top.rank(name);
            case DENSE_RANK -> top.denseRank(name);
            default -> top.rowNumber(name);
        };
        // A rank that shows would have to be updated in each row that another passes.
        boolean showsRank = readsRank || !input.endless() || (count == 1 && numbersRows());
        top = showsRank ? top : top.withoutRankColumn();
        if (input.endless()) {
            top = placesOfKeyIn(planning.root()).contains(-1) ? top.retracting() : top.updating();
        }
        Flow best = partition.isEmpty()
                ? rows.flow().top(top)
                : keyed(rows, partition.stream().map(kept::indexOf).toList(), planning)
                        .named(planning.operatorName("top"))
                        .top(top);
        List<Column> columns = best.schema().columns();
        // The last column is the rank, or else the row's id, which then stands in for it.
        Relation ranked = afterTop(rows, best)
                .plus(showsRank ? name : columns.get(columns.size() - 1).name());
        List<RexNode> fields = IntStream.rangeClosed(0, input.columns().size())
                .mapToObj(field -> planning.field(
                        ranked,
                        needed.get(field) ? kept.indexOf(field) : rows.columns().size()))
                .toList();
        return planning.select(
                ranked, fields, fields.stream().map(ranked::nameFor).toList());
    }

    /** Some fields, in a flow that has no other columns but the key of their grouping. */
    private static Relation narrowed(Relation rows, List<Integer> fields, Planning planning) {
        List<String> names = rows.namesOf(fields);
        Relation picked = planning.select(
                rows, fields.stream().map(field -> planning.field(rows, field)).toList(), names);
        return picked.in(rows.flow()
                .select(Stream.concat(names.stream(), rows.grouping().key().stream())
                        .distinct()
                        .toArray(String[]::new)));
    }

    private KeyedFlow keyed(Relation rows, List<Integer> partition, Planning planning) {
        if (clause.isOfOneTime() && rows.endless()) {
            // The operator keeps a partition for as long as its rows can change, and then for this long.
            return rows.keyBy(partition).ttl(Ttl.ofEventTime(Duration.ofNanos(1)));
        }
        KeyedStateRules.requireRecurringKey(rows, partition, SqlKind.OVER, "PARTITION BY", planning);
        return KeyedStateRules.limited(rows.keyBy(partition), planning);
    }

    /** The same fields in the results of a top-N. If those update, they do not do so by the key of their grouping. */
    static Relation afterTop(Relation rows, Flow best) {
        return best.canUpdate()
                ? rows.in(best)
                        .groupedBy(new Grouping(List.of(), rows.grouping().window(), false))
                : rows.in(best);
    }

    /** Where the filter has the partition and, if several rows are kept, the rank. It is -1 for what is not selected. */
    private List<Integer> keyFields() {
        return Stream.concat(clause.partition().stream(), count == 1 ? Stream.empty() : Stream.of(clause.over()))
                .map(project.getProjects()::indexOf)
                .toList();
    }

    /** Likewise for a step after it. A consumer that does not get all of them can apply only retractions of whole rows. */
    private List<Integer> placesOfKeyIn(RelNode step) {
        if (step.equals(filter)) {
            return keyFields();
        } else if (step instanceof Project select) {
            List<Integer> sources = select.getProjects().stream()
                    .map(value -> value instanceof RexInputRef field ? field.getIndex() : -2)
                    .toList();
            return placesOfKeyIn(select.getInput()).stream()
                    .map(sources::indexOf)
                    .toList();
        }
        return step instanceof Filter ? placesOfKeyIn(step.getInput(0)) : List.of(-1);
    }
}
