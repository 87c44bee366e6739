package io.millrace.sql.internal.parse;

import io.millrace.sql.internal.parse.WindowCall.Shape;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserUtil;

/** Reads a call of TUMBLE, HOP or SESSION, whose arguments are given in Flink's order or by name. */
final class WindowArguments {
    private final SqlCall call;
    private final Shape shape;
    private final Map<String, SqlNode> arguments = new HashMap<>();

    private WindowArguments(SqlCall call, Shape shape) {
        this.call = call;
        this.shape = shape;
        List<String> names = shape.parameters();
        for (int i = 0; i < call.operandCount(); i++) {
            SqlNode operand = call.operand(i);
            String name = i < names.size() ? names.get(i) : "";
            if (operand instanceof SqlCall named && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                name = named.operand(1).toString().toUpperCase(Locale.ROOT);
                operand = named.operand(0);
            }
            if (!names.contains(name) || arguments.put(name, operand) != null) {
                throw shape.misused(operand);
            }
        }
    }

    /** The same call as one of a {@link WindowFunction}. */
    static SqlCall bind(SqlCall call) {
        for (Shape shape : Shape.values()) {
            if (shape.name().equalsIgnoreCase(call.getOperator().getName())) {
                return new WindowArguments(call, shape).bound();
            }
        }
        throw SqlText.refuse(
                call, "There is no table function " + call.getOperator().getName() + ". Use TUMBLE, HOP or SESSION.");
    }

    private SqlCall bound() {
        SqlNode table = argument("DATA");
        List<SqlIdentifier> partition = List.of();
        if (table instanceof SqlCall parts && parts.getKind() == SqlKind.SET_SEMANTICS_TABLE) {
            if (shape != Shape.SESSION || !parts.<SqlNodeList>operand(2).isEmpty()) {
                throw shape.misused(table);
            }
            partition = parts.<SqlNodeList>operand(1).stream().map(this::column).toList();
            table = parts.operand(0);
        }
        if (!table.isA(SqlKind.QUERY)) {
            throw shape.misused(table);
        }
        if (!(argument("TIMECOL") instanceof SqlCall time)
                || !time.getOperator().getName().equalsIgnoreCase("DESCRIPTOR")
                || time.operandCount() != 1) {
            throw shape.misused(argument("TIMECOL"));
        }
        Duration size = span(argument(shape == Shape.SESSION ? "GAP" : "SIZE"));
        Duration slide = shape == Shape.HOP ? span(argument("SLIDE")) : size;
        if (slide.compareTo(size) > 0) {
            throw SqlText.refuse(
                    argument("SLIDE"),
                    "The slide is longer than the size. HOP takes the slide first, and then the size.");
        }
        Duration offset = arguments.containsKey("OFFSET") ? span(argument("OFFSET")) : Duration.ZERO;
        WindowCall window = new WindowCall(
                shape, column(time.operand(0)), partition, size, slide, offset, call.getParserPosition());
        return new WindowFunction(window).createCall(call.getParserPosition(), table);
    }

    private SqlNode argument(String name) {
        SqlNode argument = arguments.get(name);
        if (argument == null) {
            throw shape.misused(call);
        }
        return argument;
    }

    private SqlIdentifier column(SqlNode node) {
        if (node instanceof SqlIdentifier name && name.isSimple()) {
            return name;
        }
        throw shape.misused(node);
    }

    private Duration span(SqlNode node) {
        if (node instanceof SqlCall minus && minus.getKind() == SqlKind.MINUS_PREFIX) {
            return span(minus.operand(0)).negated();
        }
        if (node instanceof SqlCall interval
                && interval.getKind() == SqlKind.INTERVAL
                && interval.operand(0) instanceof SqlNumericLiteral amount) {
            return span(node, amount.toString(), interval.operand(1));
        }
        if (node instanceof SqlIntervalLiteral literal) {
            SqlIntervalLiteral.IntervalValue value = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
            return span(node, value.getIntervalLiteral(), value.getIntervalQualifier())
                    .multipliedBy(value.getSign());
        }
        throw shape.misused(node);
    }

    private static Duration span(SqlNode node, String amount, SqlIntervalQualifier unit) {
        if (unit.isYearMonth()) {
            throw SqlText.refuse(node, "Months and years differ in length. Give the span in days or less.");
        }
        try {
            if (!unit.isSingleDatetimeField()) {
                return Duration.ofMillis(SqlParserUtil.intervalToMillis(amount, unit));
            }
            BigDecimal millis = new BigDecimal(amount.strip()).multiply(unit.getStartUnit().multiplier);
            return Duration.ofNanos(millis.movePointRight(6).longValueExact());
        } catch (NumberFormatException | ArithmeticException | CalciteException e) {
            throw SqlText.refuse(
                    node,
                    "'" + amount
                            + "' is no span of whole nanoseconds under 292 years. Write it as in INTERVAL '90' SECOND or INTERVAL '0.25' SECOND.");
        }
    }
}
