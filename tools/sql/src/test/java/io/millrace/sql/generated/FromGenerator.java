package io.millrace.sql.generated;

import io.millrace.sql.generated.Term.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Makes tables, subqueries and joins, and conditions with subqueries. */
final class FromGenerator {
    private final Choices choices;
    private final Terms terms;
    private final IntFunction<Query> subqueries;
    private final List<From> named = new ArrayList<>();
    private int aliases;

    /** Takes a maker of queries that are nested at most so deep. */
    FromGenerator(Choices choices, Terms terms, IntFunction<Query> subqueries) {
        this.choices = choices;
        this.terms = terms;
        this.subqueries = subqueries;
    }

    /** Lets later parts read a query of {@code WITH}. */
    void add(From table) {
        named.add(table);
    }

    From from(int depth) {
        return choices.part("from", () -> {
            From from = single(depth);
            for (int joins = 0; joins < 2 && choices.oneIn(3 + 2 * joins); joins++) {
                From left = from;
                from = choices.part(
                        "join",
                        () -> left.time() != null && choices.oneIn(4) ? asOf(left) : join(left, single(depth - 1)));
            }
            return from;
        });
    }

    /** A {@code WHERE} clause, or nothing. */
    String where(From from, int depth) {
        return choices.part("where", () -> switch (choices.below(16)) {
            case 11, 12, 13 -> " WHERE " + terms.condition(from.columns());
            case 14 -> " WHERE " + withSubquery(from, depth);
            case 15 ->
                " WHERE " + terms.condition(from.columns()) + choices.of(" AND ", " AND ", " OR ")
                        + withSubquery(from, depth);
            default -> "";
        });
    }

    private String withSubquery(From outer, int depth) {
        From inner = single(depth - 1);
        String not = choices.of("", "NOT ");
        if (choices.oneIn(2)) {
            return not + "EXISTS (SELECT " + choices.of("1", "*") + " FROM " + inner.sql() + " WHERE "
                    + on(outer, inner) + ")";
        }
        Term sought = terms.key(outer.columns());
        String where = switch (choices.below(4)) {
            case 2 -> " WHERE " + terms.condition(inner.columns());
            case 3 -> " WHERE " + on(outer, inner);
            default -> "";
        };
        if (choices.oneIn(4)) {
            return sought.sql() + choices.of(" >= ", " <> ", " < ") + "(SELECT "
                    + terms.aggregate(sought.type(), inner.columns(), true).sql() + " FROM " + inner.sql() + where
                    + ")";
        }
        return sought.sql() + " " + not + "IN (SELECT "
                + terms.of(sought.type(), inner.columns(), 1).sql() + " FROM " + inner.sql() + where + ")";
    }

    private From single(int depth) {
        return choices.part("single", () -> {
            if (choices.below(5) >= 3 && depth > 0) {
                Query query = subqueries.apply(depth - 1);
                return aliased(query.as("(" + query.sql() + ")"));
            }
            return aliased(
                    choices.oneIn(2) && !named.isEmpty()
                            ? choices.of(named)
                            : From.of(choices.of(List.of(Table.TRADES, Table.QUOTES, Table.TRADES, Table.SECTORS))));
        });
    }

    private From aliased(From from) {
        return from.as("t" + ++aliases);
    }

    private From join(From left, From right) {
        String how = choices.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "JOIN", "LEFT JOIN", "CROSS JOIN");
        return left.joined(how, right, how.equals("CROSS JOIN") ? "" : " ON " + on(left, right), false);
    }

    private String on(From left, From right) {
        List<Term> both =
                Stream.concat(left.columns().stream(), right.columns().stream()).toList();
        List<String> parts = new ArrayList<>(
                List.of(comparison(left, right, choices.of("=", "=", "=", "=", "IS NOT DISTINCT FROM", "<", ">="))));
        if (choices.oneIn(3) && left.time() != null && right.time() != null) {
            parts.add(terms.choose(
                            "R [BETWEEN L - INTERVAL '30' SECOND AND L;BETWEEN L AND L + INTERVAL '1 minute';= L;> L - INTERVAL '1' MINUTE AND R < L + INTERVAL '10' SECOND;<= L]")
                    .replaceAll("\\bL\\b", left.time().sql())
                    .replaceAll("\\bR\\b", right.time().sql()));
        }
        if (choices.oneIn(3)) {
            parts.add(terms.condition(choices.of(List.of(both, left.columns(), right.columns()))));
        }
        if (choices.oneIn(8)) {
            parts.add(comparison(left, right, "="));
        }
        return String.join(choices.oneIn(10) ? " OR " : " AND ", parts);
    }

    /** Compares the two sides in like types, or an integer with a decimal. */
    private String comparison(From left, From right, String operator) {
        return choices.part("comparison", () -> {
            List<Term> shared = left.columns().stream()
                    .filter(column -> right.columns().stream().anyMatch(other -> other.type() == column.type()))
                    .toList();
            Term term = terms.key(shared.isEmpty() ? left.columns() : shared);
            SqlType other = choices.oneIn(6) && term.type() == SqlType.INTEGER ? SqlType.DECIMAL : term.type();
            return "(" + term.sql() + " " + operator + " "
                    + terms.of(other, right.columns(), choices.oneIn(4) ? 1 : 0).sql() + ")";
        });
    }

    /** The right side is always of quotes, since SQL does not say which of two rows of one time is the nearest. */
    private From asOf(From left) {
        From quotes = From.of(Table.QUOTES);
        From right = aliased(
                choices.oneIn(4)
                        ? new From(
                                "(SELECT * FROM quotes WHERE " + terms.condition(quotes.columns()) + ")",
                                quotes.columns(),
                                quotes.time(),
                                quotes.identity())
                        : quotes);
        List<String> parts = new ArrayList<>();
        for (Term key : choices.upTo(2, "key", () -> choices.of(left.columns()))) {
            right.columns().stream()
                    .filter(column -> column.type() == key.type() && key.type() != SqlType.TIMESTAMP)
                    .reduce((first, last) -> last)
                    .ifPresent(column -> parts.add(key.sql() + " = " + column.sql()));
        }
        String operator = choices.of(" >= ", " > ", " <= ", " < ");
        parts.add(
                choices.oneIn(4)
                        ? right.time().sql() + operator + left.time().sql()
                        : left.time().sql() + operator + right.time().sql());
        return left.joined(
                choices.of("ASOF JOIN", "ASOF LEFT JOIN"), right, " ON " + String.join(" AND ", parts), true);
    }
}
