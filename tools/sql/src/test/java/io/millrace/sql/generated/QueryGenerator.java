package io.millrace.sql.generated;

import io.millrace.sql.generated.Term.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes a query that Millrace and DuckDB both read, and whose results SQL's rules determine. */
final class QueryGenerator {
    private final Choices choices;
    private final Terms terms;
    private final FromGenerator froms;
    private final OverGenerator overs;
    private final boolean isEndless;
    private int names;

    private QueryGenerator(Choices choices, boolean isEndless) {
        this.isEndless = isEndless;
        this.choices = choices;
        terms = new Terms(choices);
        froms = new FromGenerator(choices, terms, depth -> query(depth, false));
        overs = new OverGenerator(choices, terms, isEndless);
    }

    /** For endless tables, it mostly avoids what needs the end of the input. */
    static Query generate(Choices choices, boolean isEndless) {
        return new QueryGenerator(choices, isEndless).statement();
    }

    private Query statement() {
        return choices.part("statement", () -> {
            String with = choices.oneIn(6) ? choices.part("with", this::with) : "";
            Query query = query(choices.of(List.of(2, 0, 1, 1, 2)), true);
            return new Query(with + query.sql(), query.columns(), query.time(), query.isOrdered());
        });
    }

    private String with() {
        Query query = query(1, false);
        froms.add(query.as("named"));
        return "WITH named AS (" + query.sql() + ") ";
    }

    private Query query(int depth, boolean isOutermost) {
        return choices.part("query", () -> {
            boolean isOrdered = choices.oneIn(isOutermost ? 4 : 7);
            Query query = choices.oneIn(7) ? union(depth) : select(depth, isOutermost && !isOrdered);
            if (!isOrdered) {
                return query;
            }
            String order = overs.order(choices.upTo(2, "sort", () -> choices.of(query.columns())), query.columns());
            String limit = terms.choose(
                    "[;;; LIMIT 3; LIMIT 3; LIMIT 7; LIMIT 1; LIMIT 5 OFFSET 2; LIMIT 0; LIMIT 100; OFFSET 1; FETCH FIRST 4 ROWS ONLY]");
            if (isEndless && query.time() != null && limit.isEmpty()) {
                return new Query(
                        query.sql() + " ORDER BY " + query.time().sql() + ", " + Term.list(query.columns()),
                        query.columns(),
                        null,
                        true);
            }
            // The first rows of an endless table are a table that updates, which has no order.
            return isEndless
                    ? new Query(
                            query.sql() + " " + order + (limit.matches(" (LIMIT|FETCH).*") ? limit : " LIMIT 4"),
                            query.columns(),
                            null,
                            false)
                    : new Query(query.sql() + " " + order + limit, query.columns(), null, true);
        });
    }

    private Query union(int depth) {
        Query first = select(depth, false);
        StringBuilder sql = new StringBuilder(first.sql());
        do {
            sql.append(choices.of(" UNION ALL ", " UNION ", " UNION ALL ", " UNION ", " INTERSECT ", " EXCEPT "))
                    .append(choices.part("branch", () -> branch(first, depth)));
        } while (choices.oneIn(5));
        return new Query(sql.toString(), first.columns(), null, false);
    }

    private String branch(Query first, int depth) {
        From from = froms.from(depth - 1);
        List<Term> results = first.columns().stream()
                .map(column -> terms.of(column.type(), from.columns(), 1))
                .toList();
        return "SELECT " + Term.list(results) + " FROM " + from.sql() + froms.where(from, depth - 1);
    }

    private Query select(int depth, boolean mayRound) {
        From from = froms.from(depth);
        String rows = " FROM " + from.sql() + froms.where(from, depth);
        return choices.part("select", () -> switch (choices.below(10)) {
            case 0, 1 -> selecting("SELECT ", results(from, mayRound), from.time(), rows);
            case 2 -> selecting("SELECT DISTINCT ", results(from, false), null, rows);
            case 3, 4 -> withOver(from, results(from, false), rows);
            case 5 -> top(from, results(from, mayRound), rows, choices.oneIn(2));
            default -> grouped(from, rows, mayRound);
        });
    }

    private List<Term> results(From from, boolean mayRound) {
        List<Term> results = new ArrayList<>(
                List.of(choices.oneIn(2) && from.time() != null ? from.time() : choices.of(from.columns())));
        results.addAll(choices.upTo(2, "column", () -> choices.of(from.columns())));
        results.addAll(choices.upTo(3, "result", () -> terms.of(type(mayRound), from.columns(), 2)));
        return results;
    }

    private Query withOver(From from, List<Term> results, String rows) {
        results.addAll(overs.calls(from));
        return selecting("SELECT ", results, null, rows);
    }

    private Query top(From from, List<Term> results, String rows, boolean selectsRank) {
        Term rank = overs.rank(from);
        String limit = choices.of(" = 1", " <= 2", " < 4", " = 2", isEndless ? " BETWEEN 2 AND 3" : " > 1");
        if (!selectsRank) {
            return selecting("SELECT ", results, null, rows + " QUALIFY " + rank.sql() + limit);
        }
        results.add(rank);
        Query ranked = selecting("SELECT ", results, null, rows);
        String name = ranked.columns().get(results.size() - 1).sql();
        return new Query(
                choices.oneIn(2)
                        ? "SELECT * FROM (" + ranked.sql() + ") WHERE " + name + limit
                        : ranked.sql() + " QUALIFY " + name + limit,
                ranked.columns(),
                null,
                false);
    }

    private Query grouped(From from, String rows, boolean mayRound) {
        List<Term> keys = new ArrayList<>(choices.upTo(2, "group", () -> terms.key(from.columns())));
        if (choices.oneIn(3) && from.time() != null) {
            String size = terms.choose("['1 minute';'30 seconds';'2' MINUTE;'7 seconds';'1 day';'1 week';'1 month']");
            keys.add(
                    0,
                    new Term("time_bucket(INTERVAL " + size + ", " + from.time().sql() + ")", SqlType.TIMESTAMP));
        }
        List<Term> results = new ArrayList<>(keys.stream().distinct().toList());
        String groupBy = choices.oneIn(3)
                ? IntStream.rangeClosed(1, results.size())
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(", "))
                : Term.list(results);
        List<Term> identity = List.copyOf(results);
        results.add(terms.aggregate(terms.type(), from.columns(), true));
        results.addAll(choices.upTo(3, "measure", () -> terms.aggregate(type(mayRound), from.columns(), true)));
        List<Term> exact = results.stream()
                .filter(result -> result.type() != SqlType.ROUNDED)
                .toList();
        if (choices.oneIn(4)) {
            results.add(terms.of(terms.type(), exact, 1));
        }
        String sql = rows
                + (keys.isEmpty() ? "" : " GROUP BY " + groupBy)
                + (choices.oneIn(5) ? " HAVING " + terms.condition(exact) : "");
        From groups = new From("", exact, null, identity);
        return switch (choices.below(keys.isEmpty() ? 1 : 8)) {
            case 6 -> top(groups, results, sql, choices.oneIn(2) || isEndless);
            case 7 -> withOver(groups, results, sql);
            default -> selecting("SELECT ", results, null, sql);
        };
    }

    private SqlType type(boolean mayRound) {
        return choices.oneIn(5) && mayRound ? SqlType.ROUNDED : terms.type();
    }

    private Query selecting(String select, List<Term> results, Term time, String rest) {
        StringJoiner sql = new StringJoiner(", ", select, rest);
        List<Term> columns = new ArrayList<>();
        for (Term result : results) {
            String name = "c" + ++names;
            columns.add(new Term(name, result.type()));
            // DuckDB gives a sum 38 digits, and would round other decimals to its scale where they meet.
            boolean isWide = result.type() == SqlType.DECIMAL && result.sql().contains("SUM(");
            sql.add((isWide ? "CAST(" + result.sql() + " AS DECIMAL(18, 4))" : result.sql()) + " AS " + name);
        }
        return new Query(
                sql.toString(), columns, results.contains(time) ? columns.get(results.indexOf(time)) : null, false);
    }
}
