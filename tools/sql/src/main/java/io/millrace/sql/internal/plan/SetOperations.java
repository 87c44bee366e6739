package io.millrace.sql.internal.plan;

import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** UNION, INTERSECT and EXCEPT. Each is a UNION ALL, whose rows are then grouped by all their fields. */
final class SetOperations {

    private SetOperations() {}

    static Relation translate(SetOp step, Planning planning) {
        if (step instanceof Union union) {
            return union.all ? UnionAll.translate(union, planning) : distinct(union, planning);
        }
        if (step.all) {
            throw planning.refuse(
                    step.kind,
                    step.kind + " ALL is not supported. Leave out ALL, or join the counts of each query's rows.");
        }
        return planning.of(step.getInputs().stream()
                .reduce((left, right) -> compared(left, right, step.kind))
                .orElseThrow());
    }

    /** Groups have their results at the end of their window or input. If neither comes, or a LIMIT waits, each row is given when it is first seen. */
    private static Relation distinct(Union union, Planning planning) {
        RelNode all = LogicalUnion.create(union.getInputs(), true);
        Relation rows = planning.of(all);
        ImmutableBitSet fields = ImmutableBitSet.range(rows.columns().size());
        return FirstSeen.suits(rows) && (rows.endless() || FirstSeen.isLimited(union, planning))
                ? FirstSeen.of(rows, SqlKind.UNION, "UNION", planning)
                : planning.of(LogicalAggregate.create(all, List.of(), fields, null, List.of()));
    }

    /** Marks each row with whether it is of the left query, and keeps groups by the least and the greatest of their marks. */
    private static RelNode compared(RelNode left, RelNode right, SqlKind kind) {
        RexBuilder builder = left.getCluster().getRexBuilder();
        int width = left.getRowType().getFieldCount();
        RelNode both = LogicalUnion.create(List.of(marked(left, true), marked(right, false)), true);
        List<AggregateCall> marks = Stream.of(SqlStdOperatorTable.MIN, SqlStdOperatorTable.MAX)
                .map(function -> AggregateCall.create(
                        function,
                        false,
                        false,
                        false,
                        List.of(),
                        List.of(width),
                        -1,
                        null,
                        RelCollations.EMPTY,
                        false,
                        both,
                        null,
                        null))
                .toList();
        RelNode groups = LogicalAggregate.create(both, List.of(), ImmutableBitSet.range(width), null, marks);
        RexNode allLeft = builder.makeInputRef(groups, width);
        RexNode anyLeft = builder.makeInputRef(groups, width + 1);
        RexNode wanted =
                kind == SqlKind.EXCEPT ? allLeft : builder.makeCall(SqlStdOperatorTable.NOT_EQUALS, allLeft, anyLeft);
        RelNode kept = LogicalFilter.create(groups, wanted);
        return LogicalProject.create(
                kept,
                List.of(),
                fieldsOf(kept).subList(0, width),
                left.getRowType().getFieldNames(),
                Set.of());
    }

    private static RelNode marked(RelNode rows, boolean isLeft) {
        List<RexNode> values = new ArrayList<>(fieldsOf(rows));
        List<String> names = new ArrayList<>(rows.getRowType().getFieldNames());
        values.add(rows.getCluster().getRexBuilder().makeLiteral(isLeft));
        names.add(new ColumnNames(names).take("is_left"));
        return LogicalProject.create(rows, List.of(), values, names, Set.of());
    }

    private static List<RexNode> fieldsOf(RelNode rows) {
        return List.copyOf(rows.getCluster().getRexBuilder().identityProjects(rows.getRowType()));
    }
}
