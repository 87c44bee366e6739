package io.millrace.internal.aggregate;

import io.millrace.internal.aggregate.function.BuiltIn;
import io.millrace.internal.aggregate.function.BuiltInFormula;
import io.millrace.internal.row.Values;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The built-in aggregates as their documentation states them, over lists of boxed values. */
final class AggregateModel {
    /** Stands for a result that does not fit its column. */
    static final String OVERFLOW = "overflow";

    private static final MathContext AMPLE = new MathContext(200);

    private AggregateModel() {}

    record Event(long time, List<Object> values) {}

    static Object result(BuiltInFormula formula, Schema schema, List<Event> events) {
        List<Column> columns = formula.columns().stream().map(schema::column).toList();
        List<Event> full = events.stream()
                .filter(event -> columns.stream().allMatch(column -> event.values.get(column.index()) != null))
                .toList();
        if (formula.function() == BuiltIn.COUNT) {
            return (long) full.size();
        }
        if (full.isEmpty()) {
            return null;
        }
        int a = columns.get(0).index();
        int b = columns.get(columns.size() - 1).index();
        boolean real = columns.stream().anyMatch(column -> column.type().equals(ColumnType.FLOAT64));
        List<Object> arrived = full.stream().map(event -> event.values.get(a)).toList();
        List<Event> timed =
                full.stream().sorted(Comparator.comparingLong(Event::time)).toList();
        BigDecimal n = BigDecimal.valueOf(full.size());
        return switch (formula.function()) {
            case MIN ->
                arrived.stream()
                        .reduce((x, y) -> Values.compare(y, x) < 0 ? y : x)
                        .orElseThrow();
            case MAX ->
                arrived.stream()
                        .reduce((x, y) -> Values.compare(y, x) > 0 ? y : x)
                        .orElseThrow();
            case FIRST -> timed.get(0).values.get(a);
            case LAST -> timed.get(timed.size() - 1).values.get(a);
            case SUM -> arrived.get(0) instanceof Long ? int64(sum(full, a)) : total(sum(full, a), real);
            case ARG_MIN ->
                timed.stream()
                        .reduce((x, y) -> Values.compare(y.values.get(b), x.values.get(b)) < 0 ? y : x)
                        .orElseThrow()
                        .values
                        .get(a);
            case ARG_MAX ->
                timed.stream()
                        .reduce((x, y) -> Values.compare(y.values.get(b), x.values.get(b)) > 0 ? y : x)
                        .orElseThrow()
                        .values
                        .get(a);
            case COVARIANCE -> quotient(products(full, a, b), n.multiply(n.subtract(BigDecimal.ONE)), 0, true);
            case POPULATION_COVARIANCE -> quotient(products(full, a, b), n.multiply(n), 0, true);
            case SLOPE -> quotient(products(full, a, b), products(full, b, b), 0, true);
            case CORRELATION ->
                quotient(
                        products(full, a, b),
                        products(full, a, a).multiply(products(full, b, b)).sqrt(AMPLE),
                        0,
                        true);
            case SUM_PRODUCT -> total(sum(full, a, b), real);
            case AVERAGE -> quotient(sum(full, a), n, formula.decimals(), real);
            case VWAP -> quotient(sum(full, a, b), sum(full, b), formula.decimals(), real);
            case TIME_WEIGHTED_AVERAGE -> overTime(timed, a, formula.decimals(), real);
            default -> spread(formula.function().toString(), arrived, sum(full, a));
        };
    }

    private static BigDecimal sum(List<Event> events, int... factors) {
        return events.stream()
                .map(event -> Arrays.stream(factors)
                        .mapToObj(index -> Values.exact(event.values.get(index)))
                        .reduce(BigDecimal.ONE, BigDecimal::multiply))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** As in a global window, the last value holds for no time. */
    private static Object overTime(List<Event> timed, int column, int decimals, boolean real) {
        BigDecimal area = BigDecimal.ZERO;
        BigDecimal whole = BigDecimal.ZERO;
        for (int i = 1; i < timed.size(); i++) {
            BigDecimal held = BigDecimal.valueOf(timed.get(i).time).subtract(BigDecimal.valueOf(timed.get(i - 1).time));
            area = area.add(held.multiply(Values.exact(timed.get(i - 1).values.get(column))));
            whole = whole.add(held);
        }
        return whole.signum() == 0
                ? quotient(Values.exact(timed.get(timed.size() - 1).values.get(column)), BigDecimal.ONE, decimals, real)
                : quotient(area, whole, decimals, real);
    }

    /** The sum of the products of two columns' deviations, times the count. */
    private static BigDecimal products(List<Event> events, int a, int b) {
        return sum(events, a, b)
                .multiply(BigDecimal.valueOf(events.size()))
                .subtract(sum(events, a).multiply(sum(events, b)));
    }

    private static Object int64(BigDecimal value) {
        return value.toBigInteger().bitLength() < 64 ? value.longValueExact() : OVERFLOW;
    }

    private static Object total(BigDecimal value, boolean real) {
        return real ? nearest(value) : value.precision() <= 38 ? value : OVERFLOW;
    }

    private static Object quotient(BigDecimal dividend, BigDecimal divisor, int decimals, boolean real) {
        if (divisor.signum() == 0) {
            return null;
        }
        return total(
                real ? dividend.divide(divisor, AMPLE) : dividend.divide(divisor, decimals, RoundingMode.HALF_EVEN),
                real);
    }

    /** Two passes, with every distance from the mean multiplied by n so that it stays exact. */
    private static Object spread(String function, List<Object> values, BigDecimal sum) {
        long n = values.size();
        long freedom = function.startsWith("population") ? n : n - 1;
        if (freedom == 0) {
            return null;
        }
        BigDecimal squares = values.stream()
                .map(value -> Values.exact(value)
                        .multiply(BigDecimal.valueOf(n))
                        .subtract(sum)
                        .pow(2))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        double variance = nearest(squares.divide(BigDecimal.valueOf(n * n * freedom), AMPLE));
        return function.endsWith("deviation") ? Math.sqrt(variance) : variance;
    }

    private static double nearest(BigDecimal value) {
        return Double.parseDouble(value.toString());
    }
}
