package io.millrace.sql.internal.plan.join;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * One input of a join.
 *
 * @param firstField the number of its first field in the join's conditions
 */
record JoinSide(RelNode step, Relation rows, int firstField, Planning planning) {
    /** An expression of the join in this input's own fields, if it reads some of those and no others. */
    Optional<RexNode> own(RexNode expression) {
        ImmutableBitSet fields = RelOptUtil.InputFinder.bits(expression);
        boolean isOwn = fields.nextSetBit(0) >= firstField && fields.length() <= firstField + width();
        return isOwn ? Optional.of(RexUtil.shift(expression, -firstField)) : Optional.empty();
    }

    /** How far an expression of its own fields lies after the rows' event time, if that is constant. */
    Optional<Duration> afterEventTime(RexNode expression) {
        return TimeTerm.of(expression)
                .flatMap(term -> term.afterEventTime(rows)
                        .or(() -> definition(term).flatMap(source -> source.afterEventTime(rows))));
    }

    /** Calcite moves the operands of an equality into a projection below the join, beside the fields that they read. */
    private Optional<TimeTerm> definition(TimeTerm term) {
        if (!(step instanceof Project project)) {
            return Optional.empty();
        }
        List<RexNode> values = project.getProjects();
        return TimeTerm.of(values.get(term.field()))
                .flatMap(source -> IntStream.range(0, values.size())
                        .filter(field ->
                                values.get(field) instanceof RexInputRef same && same.getIndex() == source.field())
                        .mapToObj(field -> new TimeTerm(field, source.shift().plus(term.shift())))
                        .findFirst());
    }

    /** Whether it is a table that ends and has no time, such as one of sectors. Rows whose time is merely not selected are none. */
    boolean isPlainTable() {
        RelNode below = step;
        while (below instanceof Project || below instanceof Filter) {
            below = below.getInput(0);
        }
        boolean hidesTime =
                below instanceof TableScan && !planning.of(below).timeFields().isEmpty();
        return !rows.endless() && rows.timeFields().isEmpty() && rows.grouping().window() == null && !hidesTime;
    }

    int width() {
        return rows.columns().size();
    }

    ColumnType typeOf(RexNode expression) {
        return planning.expressions(rows).typeOf(expression);
    }

    static String timeAdvice(JoinSide left, JoinSide right) {
        return left.timeAdvice("The left input") + " " + right.timeAdvice("The right input");
    }

    private String timeAdvice(String subject) {
        return TimeTerm.advice(subject, rows, step.getRowType().getFieldNames());
    }
}
