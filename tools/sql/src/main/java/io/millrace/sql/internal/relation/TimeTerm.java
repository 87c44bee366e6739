package io.millrace.sql.internal.relation;

import io.millrace.sql.internal.expression.time.DatePart;
import io.millrace.sql.internal.type.TypeRules;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;

/** An expression that is a field plus a constant span, as in {@code ts - INTERVAL '5' SECOND}. */
public record TimeTerm(int field, Duration shift) {

    private static final int NANO_DIGITS_OF_MILLI = 6;

    public static Optional<TimeTerm> of(RexNode expression) {
        if (expression instanceof RexInputRef field) {
            return Optional.of(new TimeTerm(field.getIndex(), Duration.ZERO));
        }
        if (!(expression instanceof RexCall call) || call.getType().getSqlTypeName() != SqlTypeName.TIMESTAMP) {
            return Optional.empty();
        }
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case CAST ->
                call.getType().getPrecision() == TypeRules.TIME_DIGITS ? of(operands.get(0)) : Optional.empty();
            case PLUS ->
                shifted(operands.get(0), span(operands.get(1)))
                        .or(() -> shifted(operands.get(1), span(operands.get(0))));
            case MINUS -> shifted(operands.get(0), span(operands.get(1)).map(Duration::negated));
            case TIMESTAMP_ADD -> shifted(operands.get(2), span(operands.get(0), operands.get(1)));
            default -> Optional.empty();
        };
    }

    private static Optional<TimeTerm> shifted(RexNode time, Optional<Duration> span) {
        return span.flatMap(by -> of(time).map(term -> new TimeTerm(term.field, term.shift.plus(by))));
    }

    /** Of TIMESTAMPADD, whose days and longer units go by the calendar. */
    private static Optional<Duration> span(RexNode unit, RexNode count) {
        String name = unit instanceof RexLiteral literal ? literal.getValueAs(String.class) : null;
        return Stream.of(DatePart.values())
                .filter(part -> part.name().equals(name) && !part.isCalendar())
                .findFirst()
                .flatMap(part -> constant(count)
                        .filter(n -> n.scale() <= 0)
                        .flatMap(n -> ofNanos(n.multiply(BigDecimal.valueOf(part.nanos)))));
    }

    private static Optional<Duration> ofNanos(BigDecimal nanos) {
        return nanos.toBigInteger().bitLength() < Long.SIZE
                ? Optional.of(Duration.ofNanos(nanos.longValue()))
                : Optional.empty();
    }

    /** The length of a constant interval of days or less. */
    public static Optional<Duration> span(RexNode interval) {
        if (interval.getType().getSqlTypeName().getFamily() != SqlTypeFamily.INTERVAL_DAY_TIME) {
            return Optional.empty();
        }
        return constant(interval).flatMap(millis -> ofNanos(millis.movePointRight(NANO_DIGITS_OF_MILLI)));
    }

    /** The value of a constant number, or the milliseconds of a constant interval. */
    public static Optional<BigDecimal> constant(RexNode expression) {
        if (expression instanceof RexLiteral literal) {
            return literal.getValue() instanceof BigDecimal value ? Optional.of(value) : Optional.empty();
        }
        if (!(expression instanceof RexCall call)) {
            return Optional.empty();
        }
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case MINUS_PREFIX -> constant(operands.get(0)).map(BigDecimal::negate);
            case TIMES, CHECKED_TIMES ->
                constant(operands.get(0))
                        .flatMap(one -> constant(operands.get(1)).map(one::multiply));
            default -> Optional.empty();
        };
    }

    /** How far this lies after the event time of a relation's rows, if that is the same for all. */
    public Optional<Duration> afterEventTime(Relation rows) {
        if (rows.timeFields().contains(field)) {
            return Optional.of(shift);
        }
        PlannedWindows window = rows.grouping().window();
        if (window == null || !rows.isWindowBound(field)) {
            return Optional.empty();
        }
        Optional<Duration> end = window.endAfterEventTime().map(shift::plus);
        boolean isEnd = rows.windowEnd() >= 0
                && rows.columns().get(rows.windowEnd()).equals(rows.columns().get(field));
        return isEnd ? end : end.flatMap(lead -> window.constantSize().map(lead::minus));
    }

    /** What to tell a user who named another column than one of time. */
    public static String advice(String subject, Relation rows, List<String> fieldNames) {
        String withoutTime = " has no column of event time: select the source's time column, or "
                + (rows.grouping().isBars() ? "window_time" : "window_end") + ", unchanged in each query on the way.";
        return Stream.concat(
                        rows.timeFields().stream().sorted(),
                        Stream.of(rows.grouping().isBars() ? -1 : rows.windowEnd()))
                .filter(field -> field >= 0)
                .findFirst()
                .map(field -> subject + " has its time in '" + fieldNames.get(field) + "'.")
                .orElse(subject + withoutTime);
    }
}
