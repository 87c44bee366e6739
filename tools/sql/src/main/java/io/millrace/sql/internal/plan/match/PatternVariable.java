package io.millrace.sql.internal.plan.match;

import io.millrace.RowPattern;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** One variable of a PATTERN, with its quantifier. */
record PatternVariable(String name, int min, int max, boolean reluctant) {
    static final int UNBOUNDED = Integer.MAX_VALUE;

    /** The variables of a pattern, in order. */
    static List<PatternVariable> in(RexNode pattern) {
        if (!(pattern instanceof RexCall call)) {
            return List.of(new PatternVariable(Objects.requireNonNull(RexLiteral.stringValue(pattern)), 1, 1, false));
        }
        List<RexNode> parts = call.getOperands();
        if (call.isA(SqlKind.PATTERN_CONCAT)) {
            return parts.stream().flatMap(part -> in(part).stream()).toList();
        }
        int max = RexLiteral.intValue(parts.get(2));
        return List.of(new PatternVariable(
                in(parts.get(0)).get(0).name,
                Math.max(0, RexLiteral.intValue(parts.get(1))),
                max < 0 ? UNBOUNDED : max,
                RexLiteral.booleanValue(parts.get(3))));
    }

    boolean varies() {
        return min != max;
    }

    /** Whether it takes every row that it can. In Flink {@code ?} does not. */
    boolean isGreedy() {
        return varies() && !reluctant && max > 1;
    }

    /** Gives its quantifier to the last step of a pattern.  */
    RowPattern quantify(RowPattern pattern) {
        RowPattern repeated = pattern.times(min, max);
        return isGreedy() ? repeated.greedy() : reluctant && varies() ? repeated.reluctant() : repeated;
    }
}
