package io.millrace.sql.internal.expression.function;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import io.millrace.sql.internal.expression.eval.BatchCondition;
import io.millrace.sql.internal.expression.eval.Orderings;
import io.millrace.sql.internal.expression.eval.SelectedRows;
import io.millrace.sql.internal.expression.eval.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.util.Sarg;

/** Tests a value against the ranges that Calcite makes of IN lists, BETWEEN and comparisons with literals. */
final class RangeSearch {
    private RangeSearch() {}

    static Value compile(BoundCall call) {
        Sarg<?> search = Objects.requireNonNull(literal(call).getValueAs(Sarg.class));
        boolean negated = search.isComplementedPoints();
        List<BatchCondition> ranges = new ArrayList<>();
        for (Range<?> range : (negated ? search.rangeSet.complement() : search.rangeSet).asRanges()) {
            ranges.add(within(call, range));
        }
        BatchCondition any = AndOr.of(ranges, true);
        Value value = call.get(0);
        return Value.truth((in, rows, truth, matching, unknown) -> {
            SelectedRows nulls = in.borrow();
            value.evaluate(in, rows);
            nulls.setWhereNull(rows, value.results, true);
            matching.setDifference(rows, nulls);
            any.split(in, matching, truth != negated, matching, unknown);
            if (search.nullAs == RexUnknownAs.UNKNOWN) {
                unknown.set(nulls);
            } else if ((search.nullAs == RexUnknownAs.TRUE) == truth) {
                matching.addAll(nulls);
            }
            in.release(1);
        });
    }

    private static BatchCondition within(BoundCall call, Range<?> range) {
        if (range.hasLowerBound()
                && range.hasUpperBound()
                && range.lowerEndpoint().equals(range.upperEndpoint())) {
            return compare(call, range.lowerEndpoint(), range.lowerBoundType(), Orderings.EQUAL);
        }
        List<BatchCondition> sides = new ArrayList<>();
        if (range.hasLowerBound()) {
            sides.add(compare(call, range.lowerEndpoint(), range.lowerBoundType(), Orderings.ABOVE));
        }
        if (range.hasUpperBound()) {
            sides.add(compare(call, range.upperEndpoint(), range.upperBoundType(), Orderings.BELOW));
        }
        return AndOr.of(sides, false);
    }

    private static BatchCondition compare(BoundCall call, Object endpoint, BoundType type, int inward) {
        Value bound = Literals.of(endpoint, literal(call), call.clock());
        Comparisons.requireComparable(call, call.get(0), bound);
        int orders = type == BoundType.CLOSED ? inward | Orderings.EQUAL : inward;
        return Comparisons.compare(call.node().getOperands().get(0), call.get(0), bound, orders);
    }

    private static RexLiteral literal(BoundCall call) {
        return (RexLiteral) call.node().getOperands().get(1);
    }
}
