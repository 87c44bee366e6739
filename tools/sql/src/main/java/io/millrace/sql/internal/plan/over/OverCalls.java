package io.millrace.sql.internal.plan.over;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.Rolling;
import io.millrace.sql.internal.parse.EngineAggregate;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import java.math.BigDecimal;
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
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Reads each call with OVER as rolling columns, and refuses those that would need later rows or another order. */
final class OverCalls {
    private static final String RANK_INSTEAD =
            " To rank by a value, aggregate in windows first, then use PARTITION BY window_start, window_end and bound the rank, as in QUALIFY ... <= 5.";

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
            case LEAD ->
                throw planning.refuse(
                        over,
                        "LEAD is not supported, since it would wait for a row that may never come. Use LAG from the later row.");
            case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
                throw planning.refuse(
                        over,
                        over.getKind()
                                + " is not supported. Use ROW_NUMBER, which gives equal rows different numbers.");
            case ROW_NUMBER -> {
                requireTimeOrder(over);
                yield RollingCall.of(over, rows -> rowNumber());
            }
            case LAG -> lag(over, wide);
            default -> over.getAggOperator().equals(EngineAggregate.EMA) ? ema(over, wide) : aggregate(over, wide);
        };
    }

    private static Rolling rowNumber() {
        return Rolling.overAllRows(Aggregates.count());
    }

    private RollingCall aggregate(RexOver over, ExtendedRows wide) {
        requireTimeOrder(over);
        Function<Aggregate, Rolling> frame = frame(over);
        List<Integer> arguments = over.getOperands().stream().map(wide::place).toList();
        return RollingCall.of(
                over,
                rows -> frame.apply(
                        planning.aggregate(over.getAggOperator(), over.isDistinct(), rows.namesOf(arguments))));
    }

    private RollingCall ema(RexOver over, ExtendedRows wide) {
        requireTimeOrder(over);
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
        requireTimeOrder(over);
        if (over.ignoreNulls()) {
            throw planning.refuse(
                    over,
                    "LAG does not take IGNORE NULLS. LAST_VALUE skips nulls, so take the LAG of that from a subquery.");
        }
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
        if (!window.getUpperBound().isCurrentRow()
                || from.isFollowing()
                || window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
            throw planning.refuse(
                    over,
                    "A frame must end with the current row and exclude none, as in ROWS BETWEEN 9 PRECEDING AND CURRENT ROW. To leave the current row out, take the LAG of that from a subquery.");
        }
        if (from.isUnbounded()) {
            return window.isRows() ? Rolling::overAllRows : Rolling::overAllTime;
        }
        RexNode offset = from.getOffset();
        if (window.isRows()) {
            int rows = 1 + (offset == null ? 0 : count(over, offset, 0, "The number of ROWS"));
            return aggregate -> Rolling.overRows(rows, aggregate);
        }
        if (offset != null && !isEventTime(window.orderKeys.get(0).getKey())) {
            throw planning.refuse(
                    over,
                    "These windows differ in length, so RANGE cannot go by this bound. Use ORDER BY "
                            + (input.grouping().isBars() ? "window_time." : "window_end."));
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
        String problem =
                what + " must be a constant whole number from " + least + " to " + (Integer.MAX_VALUE - 1) + ".";
        return TimeTerm.constant(number)
                .filter(value -> value.stripTrailingZeros().scale() <= 0
                        && value.compareTo(BigDecimal.valueOf(least)) >= 0
                        && value.compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) < 0)
                .orElseThrow(() -> planning.refuse(over, problem))
                .intValue();
    }

    private void requireTimeOrder(RexOver over) {
        List<RexFieldCollation> order = over.getWindow().orderKeys;
        boolean numbers = over.getKind() == SqlKind.ROW_NUMBER;
        if (order.isEmpty() || !followsTime(order.get(0).getKey(), over)) {
            String problem = "OVER needs ORDER BY event time. " + TimeTerm.advice("Its input", input, fieldNames);
            throw planning.refuse(over, numbers ? problem + RANK_INSTEAD : problem);
        }
        if (order.get(0).getDirection().isDescending()) {
            throw planning.refuse(
                    over,
                    numbers
                            ? "ROW_NUMBER cannot count back from the last row, since a later one may always come. To keep each key's last row, GROUP BY the key and select LAST_VALUE of each column."
                            : "OVER takes rows from the earliest on. Leave out DESC.");
        }
        if (!order.stream().allMatch(key -> followsTime(key.getKey(), over))) {
            throw planning.refuse(
                    over,
                    "OVER orders by event time alone, and takes rows of equal time as they arrived. Leave out the other columns of ORDER BY.");
        }
    }

    private boolean followsTime(RexNode key, RexOver over) {
        boolean isBound =
                term(key).filter(term -> input.isWindowBound(term.field())).isPresent();
        return isEventTime(key) || (isBound && (input.grouping().hasSharedWindows() || readsBarsOfOneKey(over)));
    }

    /** The bars of one key follow one another, whatever those of others do. */
    private boolean readsBarsOfOneKey(RexOver over) {
        Grouping bars = input.grouping();
        List<Integer> partition = over.getWindow().partitionKeys.stream()
                .map(input::source)
                .filter(field -> field >= 0)
                .toList();
        return bars.window() != null
                && bars.isBars()
                && bars.key().size() == bars.window().call().partition().size()
                && input.namesOf(partition).containsAll(bars.key());
    }

    private boolean isEventTime(RexNode key) {
        return term(key).flatMap(term -> term.afterEventTime(input)).isPresent();
    }

    private Optional<TimeTerm> term(RexNode key) {
        int field = input.source(key);
        return field < 0 ? TimeTerm.of(key) : Optional.of(new TimeTerm(field, Duration.ZERO));
    }
}
