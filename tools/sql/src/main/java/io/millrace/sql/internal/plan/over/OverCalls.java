package io.millrace.sql.internal.plan.over;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.Rolling;
import io.millrace.sql.internal.parse.EngineAggregate;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Reads the calls with OVER that need only earlier rows in time order, as rolling columns. */
final class OverCalls {

    private final Planning planning;
    private final Relation input;
    private final List<String> fieldNames;

    /**
     * One call.
     *
     * @param width how many rolling columns it needs
     * @param columns makes them, of the rows that hold its arguments
     * @param value makes its value, of their fields
     */
    record RollingCall(
            RexOver over,
            int width,
            Function<Relation, List<Rolling>> columns,
            Function<List<RexNode>, RexNode> value) {
        static RollingCall of(RexOver over, Function<Relation, Rolling> column) {
            return new RollingCall(over, 1, rows -> List.of(column.apply(rows)), fields -> fields.get(0));
        }
    }

    OverCalls(Planning planning, Relation input, List<String> fieldNames) {
        this.planning = planning;
        this.input = input;
        this.fieldNames = fieldNames;
    }

    /** Also gives its arguments their places in the rows. */
    RollingCall read(RexOver over, ExtendedRows wide) {
        return switch (over.getKind()) {
            case RANK -> RollingCall.of(over, rows -> Rolling.rank());
            case DENSE_RANK -> RollingCall.of(over, rows -> Rolling.denseRank());
            case ROW_NUMBER -> RollingCall.of(over, rows -> rowNumber());
            case LAG -> lag(over, wide);
            default -> over.getAggOperator().equals(EngineAggregate.EMA) ? ema(over, wide) : aggregate(over, wide);
        };
    }

    private static Rolling rowNumber() {
        return Rolling.overAllRows(Aggregates.count());
    }

    private RollingCall aggregate(RexOver over, ExtendedRows wide) {
        Function<Aggregate, Rolling> frame = frame(over);
        List<Integer> arguments = over.getOperands().stream().map(wide::place).toList();
        return RollingCall.of(
                over,
                rows -> frame.apply(
                        planning.aggregate(over.getAggOperator(), over.isDistinct(), rows.namesOf(arguments))));
    }

    private RollingCall ema(RexOver over, ExtendedRows wide) {
        if (!over.getWindow().getLowerBound().isUnbounded()
                || !over.getWindow().getUpperBound().isCurrentRow()
                || over.isDistinct()) {
            throw planning.refuse(
                    over, "EMA weighs every row so far, so it takes no frame and no DISTINCT. Leave those out.");
        }
        RexNode given = over.getOperands().get(1);
        double alpha = planning.expressions(input)
                .constant(given)
                .filter(value -> value > 0 && value <= 1)
                .orElseThrow(
                        () -> planning.refuse(
                                over,
                                "The alpha of EMA must be a constant above 0 and at most 1. For n periods write 2.0 / (n + 1), with the point, since 2 / 13 is 0."));
        int field = wide.place(over.getOperands().get(0));
        return RollingCall.of(
                over, rows -> Rolling.ema(rows.columns().get(field).name(), alpha));
    }

    private RollingCall lag(RexOver over, ExtendedRows wide) {

        List<RexNode> operands = over.getOperands();
        int back = operands.size() < 2 ? 1 : count(over, operands.get(1), 1, "The offset of LAG");
        int field = wide.place(operands.get(0));
        Function<Relation, Rolling> lag =
                rows -> Rolling.lag(rows.columns().get(field).name(), back);
        if (operands.size() < 3) {
            return RollingCall.of(over, lag);
        }
        // The default stands for a missing row, and not for a null in one.
        RexBuilder builder = planning.rexBuilder();
        RexNode otherwise = operands.get(2);
        Function<List<RexNode>, RexNode> value = fields -> builder.makeCall(
                SqlStdOperatorTable.CASE, planning.exceeds(fields.get(1), back), fields.get(0), otherwise);
        return new RollingCall(over, 2, rows -> List.of(lag.apply(rows), rowNumber()), value);
    }

    private Function<Aggregate, Rolling> frame(RexOver over) {
        RexWindow window = over.getWindow();
        RexWindowBound from = window.getLowerBound();

        if (from.isUnbounded()) {
            return window.isRows() ? Rolling::overAllRows : Rolling::overAllTime;
        }
        RexNode offset = from.getOffset();
        if (window.isRows()) {
            int rows = 1 + (offset == null ? 0 : count(over, offset, 0, "The number of ROWS"));
            return aggregate -> Rolling.overRows(rows, aggregate);
        }

        Duration span = offset == null ? Duration.ZERO : TimeTerm.span(offset).orElse(null);
        if (span == null || span.isNegative()) {
            throw planning.refuse(
                    over,
                    "RANGE needs a constant interval of days or less that is not negative, as in RANGE INTERVAL '5' MINUTE PRECEDING.");
        }
        return aggregate -> Rolling.overTime(span, aggregate);
    }

    private int count(RexOver over, RexNode number, int least, String what) {
        return new OverClause(over, input).count(number, least, what, planning);
    }

    /** Why a call cannot be a rolling column, if it cannot. */
    Optional<String> obstacle(RexOver over) {
        return obstacleInOrder(over)
                .or(() -> Optional.ofNullable(
                        switch (over.getKind()) {
                            case ROW_NUMBER, RANK, DENSE_RANK -> null;
                            case LEAD -> "The offset of LEAD must be at least 1. Use LAG for earlier rows.";
                            case LAG ->
                                offsetOf(over) >= 1
                                        ? null
                                        : "The offset of LAG must be a constant whole number from 1 to "
                                                + (Integer.MAX_VALUE - 1) + ".";
                            case PERCENT_RANK, CUME_DIST, NTILE, NTH_VALUE ->
                                over.getKind()
                                        + " needs all rows of its partition. Use PARTITION BY window_start over a window's results.";
                            default -> obstacleInFrame(over.getWindow());
                        }));
    }

    /** The constant offset of LAG or LEAD, or else 0. */
    static int offsetOf(RexOver over) {
        return over.getOperands().size() < 2
                ? 1
                : OverClause.wholeNumber(over.getOperands().get(1)).orElse(0);
    }

    private @Nullable String obstacleInFrame(RexWindow window) {
        RexWindowBound from = window.getLowerBound();
        if (!window.getUpperBound().isCurrentRow() || from.isFollowing()) {
            return "A frame must end with the current row, as in ROWS BETWEEN 9 PRECEDING AND CURRENT ROW. To leave the current row out, take the LAG of that from a subquery.";
        }
        if (!window.isRows()
                && from.getOffset() != null
                && !OverClause.isEventTime(window.orderKeys.get(0).getKey(), input)) {
            return "These windows differ in length, so RANGE cannot go by this bound. Use ORDER BY "
                    + (input.grouping().isBars() ? "window_time." : "window_end.");
        }
        return null;
    }

    /** Why a call's order is not that of event time, if it is not. */
    Optional<String> obstacleInOrder(RexOver over) {
        OverClause clause = new OverClause(over, input);
        List<RexFieldCollation> order = clause.order();
        String problem = null;
        if (order.isEmpty() || !clause.followsTime(order.get(0).getKey())) {
            problem = "OVER needs ORDER BY event time, or PARTITION BY window_start over a window's results. "
                    + TimeTerm.advice("Its input", input, fieldNames);
        } else if (order.get(0).getDirection().isDescending()) {
            problem = "OVER takes rows from the earliest on. Leave out DESC.";
        } else if (!order.stream().allMatch(key -> clause.followsTime(key.getKey()))) {
            problem =
                    "OVER orders by event time alone, and takes rows of equal time as they arrived. Leave out the other columns of ORDER BY.";
        }
        return Optional.ofNullable(problem);
    }
}
