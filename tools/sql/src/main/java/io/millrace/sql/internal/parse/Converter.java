package io.millrace.sql.internal.parse;

import io.millrace.sql.internal.type.Convertlets;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.RelOptSchema;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** Turns one validated query into relational steps, with no optimisation. */
final class Converter extends SqlToRelConverter {
    private static final Config CONFIG = config().withExpand(false)
            .withRemoveSortInSubQuery(false)
            .withInSubQueryThreshold(Integer.MAX_VALUE)
            .withRelBuilderFactory(Builder::new);

    /** Calcite overlooks an {@code IN} list in an aggregate within an {@code OVER}, as in {@code OVER (ORDER BY COUNT(x IN (1, 2)))}. */
    private final boolean hasOverlookedList;

    Converter(SqlNode query, Validator validator, CalciteCatalogReader catalog, RexBuilder rexBuilder) {
        super(
                null,
                validator,
                catalog,
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), rexBuilder),
                new Convertlets(),
                CONFIG);
        cluster.setMetadataQuerySupplier(Metadata::new);
        cluster.invalidateMetadataQuery();
        hasOverlookedList = SqlText.callsIn(query).stream()
                .filter(call -> call.getKind() == SqlKind.OVER)
                .flatMap(over -> SqlText.callsIn(over).stream()
                        .filter(call -> isAggregate(call) && !call.equals(over.operand(0))))
                .flatMap(aggregate -> SqlText.callsIn(aggregate).stream())
                .anyMatch(Converter::isInList);
    }

    private static boolean isAggregate(SqlCall call) {
        return call.getOperator().isAggregator() || call.getKind() == SqlKind.FILTER;
    }

    private static boolean isInList(SqlNode node) {
        return node.isA(Set.of(SqlKind.IN, SqlKind.NOT_IN)) && ((SqlCall) node).operand(1) instanceof SqlNodeList;
    }

    /** Converts every list of such a query, since validation makes copies of them. */
    @Override
    protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard scope) {
        if (!hasOverlookedList || !isInList(node)) {
            return null;
        }
        SqlCall in = (SqlCall) node;
        RexNode sought = scope.convertExpression(in.operand(0));
        RexNode isListed = RexUtil.composeDisjunction(
                rexBuilder,
                in.<SqlNodeList>operand(1).stream()
                        .map(item ->
                                rexBuilder.makeCall(SqlStdOperatorTable.EQUALS, sought, scope.convertExpression(item)))
                        .toList());
        return in.getKind() == SqlKind.IN ? isListed : rexBuilder.makeCall(SqlStdOperatorTable.NOT, isListed);
    }

    /** Keeps the input of a step that can give no row, since every operator needs a source. */
    private static final class Builder extends RelBuilder {
        Builder(RelOptCluster cluster, @Nullable RelOptSchema schema) {
            super(
                    Contexts.of(RelBuilder.Config.DEFAULT
                            .withSimplify(false)
                            .withSimplifyValues(false)
                            .withAggregateUnique(true)),
                    cluster,
                    schema);
        }

        @Override
        public RelBuilder transform(UnaryOperator<RelBuilder.Config> change) {
            return this;
        }

        @Override
        public RelBuilder empty() {
            return push(LogicalFilter.create(build(), literal(false)));
        }
    }

    /** Calcite fails on a subquery when it compares the conditions of an INTERSECT's queries. Nothing here needs what they imply. */
    private static final class Metadata extends RelMetadataQuery {
        @Override
        public RelOptPredicateList getPulledUpPredicates(RelNode step) {
            return step instanceof Intersect ? RelOptPredicateList.EMPTY : super.getPulledUpPredicates(step);
        }
    }
}
