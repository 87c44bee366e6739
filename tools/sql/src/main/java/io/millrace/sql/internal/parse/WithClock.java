package io.millrace.sql.internal.parse;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.type.SqlTypes;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlInternalOperator;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.jspecify.annotations.Nullable;

/** The step that adds the journal clock to its input as a last field. Each call of {@code PROCTIME()} becomes a reference to such a field. */
public final class WithClock extends SingleRel {
    static final SqlOperator PROCTIME =
            new SqlInternalOperator(
                    "PROCTIME",
                    SqlKind.OTHER,
                    2,
                    true,
                    binding -> SqlTypes.of(ColumnType.TIMESTAMP, binding.getTypeFactory()),
                    null,
                    OperandTypes.NILADIC) {
                @Override
                public SqlSyntax getSyntax() {
                    return SqlSyntax.FUNCTION;
                }
            };

    private final SqlParserPos place;

    private WithClock(RelNode input, SqlParserPos place) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.place = place;
    }

    /** Where the call is written. */
    public SqlParserPos place() {
        return place;
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory types = getCluster().getTypeFactory();
        return types.builder()
                .addAll(input.getRowType().getFieldList())
                .add("proctime", SqlTypes.of(ColumnType.TIMESTAMP, types))
                .uniquify()
                .build();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new WithClock(sole(inputs), place);
    }

    /** Binds, in place, those among some parsed calls that are of PROCTIME, and returns them. */
    static List<SqlCall> bind(List<SqlCall> calls) {
        List<SqlCall> found = calls.stream()
                .filter(call -> call instanceof SqlBasicCall
                        && call.getOperator().getName().equalsIgnoreCase(PROCTIME.getName()))
                .toList();
        for (SqlCall call : found) {
            if (call.operandCount() > 0) {
                throw SqlText.refuse(call, "PROCTIME() takes no arguments.");
            }
            ((SqlBasicCall) call).setOperator(PROCTIME);
        }
        return found;
    }

    /** The same plan, with such a step below each that calls PROCTIME. */
    static RelNode insertInto(RelNode plan) {
        return plan.accept(new RelHomogeneousShuttle() {
            @Override
            public RelNode visit(RelNode step) {
                return below(super.visit(step).accept(new RexShuttle() {
                    @Override
                    public RexNode visitSubQuery(RexSubQuery subquery) {
                        return super.visitSubQuery(subquery.clone(insertInto(subquery.rel)));
                    }
                }));
            }
        });
    }

    private static RelNode below(RelNode step) {
        if (step instanceof Project project
                && project.getProjects().stream().anyMatch(value -> callIn(value) != null)) {
            WithClock input = new WithClock(project.getInput(), placeIn(project.getProjects()));
            return project.copy(
                    project.getTraitSet(), input, input.reading().apply(project.getProjects()), project.getRowType());
        }
        if (step instanceof Filter filter && callIn(filter.getCondition()) != null) {
            return below(filter);
        }
        RexCall call = step instanceof Join join ? callIn(join.getCondition()) : null;
        if (call != null) {
            throw SqlText.refuse(
                    call.getParserPosition(),
                    "PROCTIME() cannot stand in ON. Select it as a column of one input first.");
        }
        return step;
    }

    /** The other conditions stay next to the input, which may be a join that needs them. */
    private static RelNode below(Filter filter) {
        RexBuilder builder = filter.getCluster().getRexBuilder();
        List<RexNode> others = RelOptUtil.conjunctions(filter.getCondition());
        List<RexNode> timed =
                others.stream().filter(term -> callIn(term) != null).toList();
        others.removeAll(timed);
        WithClock input = new WithClock(
                others.isEmpty()
                        ? filter.getInput()
                        : filter.copy(
                                filter.getTraitSet(), filter.getInput(), RexUtil.composeConjunction(builder, others)),
                placeIn(timed));
        RelNode passed = filter.copy(
                filter.getTraitSet(),
                input,
                RexUtil.composeConjunction(builder, input.reading().apply(timed)));
        return LogicalProject.create(
                passed, List.of(), builder.identityProjects(filter.getRowType()), filter.getRowType(), Set.of());
    }

    private static SqlParserPos placeIn(List<RexNode> values) {
        return values.stream()
                .map(WithClock::callIn)
                .filter(Objects::nonNull)
                .map(RexCall::getParserPosition)
                .findFirst()
                .orElseThrow();
    }

    private static @Nullable RexCall callIn(RexNode value) {
        return RexUtil.findOperatorCall(PROCTIME, value);
    }

    /** Puts the clock's field in place of each call. */
    private RexShuttle reading() {
        RexNode clock = RexInputRef.of(getRowType().getFieldCount() - 1, getRowType());
        return new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                return call.getOperator().equals(PROCTIME) ? clock : super.visitCall(call);
            }
        };
    }
}
