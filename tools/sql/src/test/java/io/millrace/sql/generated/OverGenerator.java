package io.millrace.sql.generated;

import io.millrace.sql.generated.Term.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes calls with {@code OVER}, and orders. Wherever a tie could show in the results, the order breaks it. */
final class OverGenerator {
    private final Choices choices;
    private final Terms terms;

    private final boolean isEndless;

    OverGenerator(Choices choices, Terms terms, boolean isEndless) {
        this.isEndless = isEndless;
        this.choices = choices;
        this.terms = terms;
    }

    /**
     * Calls for one {@code SELECT}. Only the first may tell equal rows apart, since two such calls could take them in
     * different orders.
     */
    List<Term> calls(From from) {
        if (isEndless) {
            return from.time() == null
                    ? List.of()
                    : List.of(choices.part("over", () -> hasUniqueTimes(from) ? byRows(from) : inTimeRange(from)));
        }
        List<Term> calls =
                new ArrayList<>(List.of(choices.part("over", () -> choices.oneIn(2) ? byPeers(from) : byRows(from))));
        if (choices.oneIn(3)) {
            calls.add(choices.part("peers", () -> byPeers(from)));
        }
        return calls;
    }

    /** A number for each row, by which the first of each partition can be kept. */
    Term rank(From from) {
        return choices.part("top", () -> {
            String function = choices.of("ROW_NUMBER", "ROW_NUMBER", "RANK", "DENSE_RANK");
            String order = order(keys(from), function.equals("ROW_NUMBER") ? from.identity() : List.of());
            return new Term(function + "() OVER (" + partition(from) + order + ")", SqlType.INTEGER);
        });
    }

    /** {@code ORDER BY} some keys, and then by others that break their ties. */
    String order(List<Term> keys, List<Term> tieBreakers) {
        return Stream.concat(keys.stream(), tieBreakers.stream())
                .distinct()
                .map(key -> key.sql()
                        + choices.part(
                                "direction", () -> terms.choose("[;; DESC; DESC; ASC][;;; NULLS FIRST; NULLS LAST]")))
                .collect(Collectors.joining(", ", "ORDER BY ", ""));
    }

    private Term byRows(From from) {
        String window = partition(from)
                + ((choices.oneIn(2) || isEndless) && hasUniqueTimes(from)
                        ? "ORDER BY " + from.time().sql()
                        : order(keys(from), from.identity()));
        SqlType type = terms.type();
        return switch (choices.below(3)) {
            case 0 -> new Term("ROW_NUMBER() OVER (" + window + ")", SqlType.INTEGER);
            case 1 ->
                over(
                        new Term(
                                terms.fill("[LAG;LEAD]($x", type, from.columns(), 1)
                                        + terms.fill("[;;, 2;, 1, $x])", type, List.of(), 0),
                                type),
                        window);
            default ->
                over(
                        terms.aggregate(type, from.columns(), false),
                        window
                                + terms.choose(
                                        " ROWS [2 PRECEDING;UNBOUNDED PRECEDING;BETWEEN 1 PRECEDING AND CURRENT ROW]"));
        };
    }

    /** A call that is the same for all rows that tie. */
    private Term byPeers(From from) {
        String partition = partition(from);
        int form = choices.below(5);
        if (form < 2) {
            return new Term(
                    choices.of("RANK", "DENSE_RANK") + "() OVER (" + partition + order(keys(from), List.of()) + ")",
                    SqlType.INTEGER);
        }
        if (form == 4 && from.time() != null) {
            return inTimeRange(from);
        }
        return over(
                terms.aggregate(terms.type(), from.columns(), false),
                form == 2 ? partition.strip() : partition + order(keys(from), List.of()));
    }

    private Term inTimeRange(From from) {
        String frame = terms.choose(
                "[; RANGE INTERVAL '30' SECOND PRECEDING; RANGE BETWEEN INTERVAL '1 minute' PRECEDING AND CURRENT ROW]");
        return over(
                terms.aggregate(terms.type(), from.columns(), false),
                partition(from) + "ORDER BY " + from.time().sql() + frame);
    }

    private static boolean hasUniqueTimes(From from) {
        return from.sql().matches("quotes \\w+") && from.time() != null;
    }

    private static Term over(Term call, String window) {
        return new Term(call.sql() + " OVER (" + window + ")", call.type());
    }

    private String partition(From from) {
        List<Term> keys = choices.upTo(choices.oneIn(4) ? 2 : 1, "partition", () -> terms.key(from.columns()));
        return keys.isEmpty() ? "" : "PARTITION BY " + Term.list(keys) + " ";
    }

    private List<Term> keys(From from) {
        return choices.part("keys", () -> {
            Term first = choices.oneIn(3) && from.time() != null ? from.time() : terms.key(from.columns());
            return choices.oneIn(4) ? List.of(first, terms.key(from.columns())) : List.of(first);
        });
    }
}
