package io.millrace.sql.internal.relation;

import io.millrace.sql.internal.parse.WithClock;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Finds the fields that are <em>ever new</em>: made from the time of an endless input, so that different times give different values. State
 * that is keyed by one grows with every row. A day or a minute is not such a value, since many rows share it.
 */
final class TimeLineage {
    private static final Pattern KEEP_APART = Pattern.compile(
            "\\|\\||CONCAT(_WS)?|UPPER|LOWER|REPLACE|NULLIF|EPOCH(_[MUN]S)?|TO_TIMESTAMP|REVERSE|[LR]PAD");

    /** What writes the seconds, in a pattern of DATE_FORMAT or of STRFTIME. */
    private static final Pattern SECONDS = Pattern.compile("[^%]*[sS][^%]*|.*%-?[STXcfgn].*");

    private TimeLineage() {}

    /** Those of a step, given a way to find those of its inputs. */
    static ImmutableBitSet of(RelNode step, Function<RelNode, ImmutableBitSet> ofInput) {
        if (step instanceof Project project) {
            return of(project.getProjects(), ofInput.apply(project.getInput()));
        } else if (step instanceof Aggregate aggregate) {
            ImmutableBitSet below = ofInput.apply(aggregate.getInput());
            List<Integer> keys = aggregate.getGroupSet().asList();
            return where(keys.size(), field -> below.get(keys.get(field)));
        } else if (step instanceof Join join && join.getJoinType().projectsRight()) {
            int width = join.getLeft().getRowType().getFieldCount();
            return ofInput.apply(join.getLeft())
                    .union(ofInput.apply(join.getRight()).shift(width));
        } else if (step instanceof Match match) {
            // Its last fields are the measures. One that is a time comes from the rows of its own match.
            int first = match.getRowType().getFieldCount() - match.getMeasures().size();
            List<RelDataTypeField> fields = match.getRowType().getFieldList();
            boolean hasTimes = !ofInput.apply(match.getInput()).isEmpty();
            return where(
                    fields.size(),
                    field -> hasTimes
                            && field >= first
                            && fields.get(field).getType().getSqlTypeName() == SqlTypeName.TIMESTAMP);
        } else if (step instanceof SetOp) {
            return ImmutableBitSet.union(step.getInputs().stream().map(ofInput).toList());
        }
        boolean keepsFields = step instanceof Filter
                || step instanceof Sort
                || step instanceof WithClock
                || step instanceof Join
                || addsFields(step);
        return keepsFields ? ofInput.apply(step.getInput(0)) : ImmutableBitSet.of();
    }

    /** As a window function does, and an order book. */
    private static boolean addsFields(RelNode step) {
        return step instanceof TableFunctionScan
                && Collections.indexOfSubList(
                                step.getRowType().getFieldNames(),
                                step.getInput(0).getRowType().getFieldNames())
                        == 0;
    }

    /** Those among some values, given those of the fields that they read. */
    static ImmutableBitSet of(List<RexNode> values, ImmutableBitSet fields) {
        return where(values.size(), i -> isEverNew(values.get(i), fields));
    }

    private static ImmutableBitSet where(int count, IntPredicate test) {
        return ImmutableBitSet.of(IntStream.range(0, count).filter(test).toArray());
    }

    private static boolean isEverNew(RexNode value, ImmutableBitSet fields) {
        if (value instanceof RexInputRef field) {
            return fields.get(field.getIndex());
        }
        if (!(value instanceof RexCall call)) {
            return false;
        }
        String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
        List<RexNode> operands = call.getOperands();
        long times =
                operands.stream().filter(operand -> isEverNew(operand, fields)).count();
        if (times == 0) {
            return false;
        }
        SqlTypeName type = call.getType().getSqlTypeName();
        return switch (name.endsWith("CAST") ? SqlKind.CAST : call.getKind()) {
            case CAST -> type != SqlTypeName.DATE && type != SqlTypeName.TIME;
            case EXTRACT -> operands.get(0) instanceof RexLiteral unit && unit.getValue() == TimeUnitRange.EPOCH;
            // The difference between two varying values can repeat, so it does not count.
            case MINUS, CHECKED_MINUS -> times == 1 && countVarying(operands) == 1;
            case PLUS, CHECKED_PLUS, TIMES, CHECKED_TIMES, TIMESTAMP_ADD, TRIM, COALESCE, CASE, GREATEST -> true;
            case MAX, LAST_VALUE, LAG, LEAD -> true;
            default ->
                name.matches("DATE_FORMAT|STRFTIME")
                        ? operands.stream().anyMatch(TimeLineage::writesSeconds)
                        : KEEP_APART.matcher(name).matches();
        };
    }

    private static boolean writesSeconds(RexNode pattern) {
        return pattern instanceof RexLiteral literal
                && SECONDS.matcher(
                                String.valueOf(literal.getValueAs(String.class)).replaceAll("'[^']*'", ""))
                        .matches();
    }

    private static long countVarying(List<RexNode> values) {
        return values.stream()
                .filter(value -> !RelOptUtil.InputFinder.bits(value).isEmpty())
                .count();
    }
}
