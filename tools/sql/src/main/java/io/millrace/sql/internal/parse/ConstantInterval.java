package io.millrace.sql.internal.parse;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserUtil;

/** An interval as it is written, such as {@code INTERVAL -'5' MINUTE}. */
record ConstantInterval(SqlNode node, int sign, String amount, SqlIntervalQualifier unit) {
    private static final int NANO_DIGITS_OF_MILLI = 6;

    static Optional<ConstantInterval> of(SqlNode node) {
        if (node instanceof SqlCall minus && minus.getKind() == SqlKind.MINUS_PREFIX) {
            return of(minus.operand(0)).map(inner -> new ConstantInterval(node, -inner.sign, inner.amount, inner.unit));
        }
        if (node instanceof SqlCall interval
                && interval.getKind() == SqlKind.INTERVAL
                && interval.operand(0) instanceof SqlNumericLiteral amount) {
            return Optional.of(new ConstantInterval(node, 1, amount.toString(), interval.operand(1)));
        }
        if (node instanceof SqlIntervalLiteral literal) {
            SqlIntervalLiteral.IntervalValue value = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
            return Optional.of(new ConstantInterval(
                    node, value.getSign(), value.getIntervalLiteral(), value.getIntervalQualifier()));
        }
        return Optional.empty();
    }

    boolean isWeeks() {
        return unit.getStartUnit() == TimeUnit.WEEK;
    }

    /** Whether it is in months, quarters or years. */
    boolean isMonths() {
        return unit.isYearMonth();
    }

    /** How many weeks or months it has. */
    int count() {
        try {
            int each = isWeeks() ? 1 : unit.getStartUnit().multiplier.intValueExact();
            return Math.multiplyExact(sign * each, Integer.parseInt(amount.strip()));
        } catch (NumberFormatException | ArithmeticException e) {
            throw SqlText.refuse(node, "Give a whole number of weeks or months, as in INTERVAL '3' MONTH.");
        }
    }

    Duration span() {
        if (isMonths()) {
            throw SqlText.refuse(
                    node,
                    "Months and years differ in length, so only the size of TUMBLE can be in those. Give this span in days or less.");
        }
        try {
            if (!unit.isSingleDatetimeField()) {
                return Duration.ofMillis(SqlParserUtil.intervalToMillis(amount, unit))
                        .multipliedBy(sign);
            }
            BigDecimal millis = new BigDecimal(amount.strip()).multiply(unit.getStartUnit().multiplier);
            return Duration.ofNanos(millis.movePointRight(NANO_DIGITS_OF_MILLI).longValueExact())
                    .multipliedBy(sign);
        } catch (NumberFormatException | ArithmeticException | CalciteException e) {
            throw SqlText.refuse(
                    node,
                    "'" + amount
                            + "' is no span of whole nanoseconds under 292 years. Write it as in INTERVAL '90' SECOND or INTERVAL '0.25' SECOND.");
        }
    }
}
