package io.millrace.sql.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Seeded random expressions that divide by columns which may be zero or null, against a model that takes one row at a
 * time and skips what SQL skips. So a division that is evaluated on a row too many, or too few, shows.
 */
class GuardingTest {
    private static final Schema SCHEMA =
            Schema.builder().int64("a").int64("b").int64("c").build();
    private static final List<Long> CELLS = Arrays.asList(null, 0L, 1L, -2L);

    private final Random random = new Random(11);
    private boolean dividedByZero;

    /** SQL, and its value on a row. A truth value is 1 or 0. */
    private record Term(String sql, Function<List<Long>, Long> model) {
        Long on(List<Long> row) {
            return model.apply(row);
        }
    }

    @Test
    void anOperandIsEvaluatedOnJustTheRowsThatReachIt() {
        List<List<Long>> rows = new ArrayList<>();
        CELLS.forEach(a -> CELLS.forEach(b -> CELLS.forEach(c -> rows.add(Arrays.asList(a, b, c)))));
        List<String> lines = rows.stream()
                .map(row -> row.stream().map(cell -> Objects.toString(cell, "")).collect(Collectors.joining(",")))
                .toList();
        for (int i = 0; i < 300; i++) {
            boolean isCondition = i % 3 != 0;
            Term term = isCondition ? condition(3) : choice(3);

            Projection projection = new Projection(SCHEMA, ZoneOffset.UTC, term.sql());
            List<String> results = projection.run(lines);
            for (int row = 0; row < rows.size(); row++) {
                dividedByZero = false;
                assertThat(results.get(row))
                        .as("%s on %s", term.sql(), lines.get(row))
                        .isEqualTo(expected(term, rows.get(row), isCondition));
                assertThat(projection.dividedByZero().get(row))
                        .as("%s divides by zero on %s", term.sql(), lines.get(row))
                        .isEqualTo(dividedByZero);
            }
        }
    }

    private static String expected(Term term, List<Long> row, boolean isCondition) {
        Long value = term.on(row);
        return value == null ? "" : isCondition ? String.valueOf(value == 1) : value.toString();
    }

    private Term number(int depth) {
        if (depth == 0) {
            int column = random.nextInt(3);
            return new Term(SCHEMA.columns().get(column).name(), row -> row.get(column));
        }
        return switch (random.nextInt(5)) {
            case 0 -> strict(number(depth - 1), "+", number(depth - 1), Long::sum);
            case 1, 2 -> strict(number(depth - 1), "/", number(0), (left, right) -> left / right);
            case 3 -> choice(depth);
            default -> number(0);
        };
    }

    private Term choice(int depth) {
        Term first = condition(depth - 1);
        Term second = condition(depth - 1);
        List<Term> results = List.of(number(depth - 1), number(depth - 1), number(depth - 1));
        return new Term(
                "CASE WHEN %s THEN %s WHEN %s THEN %s ELSE %s END"
                        .formatted(
                                first.sql(),
                                results.get(0).sql(),
                                second.sql(),
                                results.get(1).sql(),
                                results.get(2).sql()),
                row -> results.get(isTrue(first.on(row)) ? 0 : isTrue(second.on(row)) ? 1 : 2)
                        .on(row));
    }

    private Term condition(int depth) {
        int kind = random.nextInt(depth == 0 ? 3 : 9);
        if (kind < 3) {
            Term value = number(random.nextInt(2));
            return switch (kind) {
                case 0 -> strict(value, "<", number(1), (left, right) -> left < right ? 1 : 0);
                case 1 -> strict(value, "<>", new Term("0", row -> 0L), (left, right) -> left != right ? 1 : 0);
                default ->
                    strict(value, "IN", new Term("(0, 1)", row -> 0L), (left, right) -> left == 0 || left == 1 ? 1 : 0);
            };
        }
        Term inner = condition(depth - 1);
        return switch (kind) {
            case 3 ->
                new Term("(NOT " + inner.sql() + ")", inner.model().andThen(truth -> truth == null ? null : 1 - truth));
            case 4 -> new Term("(" + inner.sql() + " IS NOT TRUE)", row -> isTrue(inner.on(row)) ? 0L : 1L);
            case 5, 6 -> junction(inner, "AND", condition(depth - 1), 0L);
            default -> junction(inner, "OR", condition(depth - 1), 1L);
        };
    }

    private static Term junction(Term left, String operator, Term right, Long decisive) {
        return new Term("(" + left.sql() + " " + operator + " " + right.sql() + ")", row -> {
            Long first = left.on(row);
            if (decisive.equals(first)) {
                return decisive;
            }
            Long second = right.on(row);
            return first != null || decisive.equals(second) ? second : null;
        });
    }

    private Term strict(Term left, String operator, Term right, LongBinaryOperator function) {
        return new Term("(" + left.sql() + " " + operator + " " + right.sql() + ")", row -> {
            Long first = left.on(row);
            Long second = first == null ? null : right.on(row);
            if (operator.equals("/") && second != null && second == 0) {
                dividedByZero = true;
                return null;
            }
            return second == null ? null : function.applyAsLong(first, second);
        });
    }

    private static boolean isTrue(Long truth) {
        return truth != null && truth == 1;
    }
}
