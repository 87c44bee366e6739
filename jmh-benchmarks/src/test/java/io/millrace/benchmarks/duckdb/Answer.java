package io.millrace.benchmarks.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** The rows of a query. A cell is a number, a time in nanoseconds, a text, a truth value or null. */
record Answer(List<Object[]> rows) {
    /** Millrace rounds a VWAP to 12 decimals, and DuckDB computes it in doubles. */
    private static final double ABSOLUTE_ERROR = 1e-12;

    private static final double RELATIVE_ERROR = 1e-9;

    /** The same rows in any order: exactly, other than in the columns that DuckDB gives as doubles. */
    void assertAgreesWith(Answer duckDb) {
        assertThat(duckDb.rows).as("DuckDB's rows").isNotEmpty();
        assertThat(rows.size()).as("rows").isEqualTo(duckDb.rows.size());
        assertThat(rows.get(0).length).as("columns").isEqualTo(duckDb.rows.get(0).length);
        Comparator<Object[]> order = IntStream.range(0, rows.get(0).length)
                .boxed()
                .sorted(Comparator.comparing(duckDb::hasDoubles))
                .map(column -> Comparator.<Object[], Object>comparing(
                        row -> row[column], Comparator.nullsFirst(Answer::compare)))
                .reduce(Comparator::thenComparing)
                .orElseThrow();
        List<Object[]> ours = rows.stream().sorted(order).toList();
        List<Object[]> theirs = duckDb.rows.stream().sorted(order).toList();
        for (int i = 0; i < ours.size(); i++) {
            for (int column = 0; column < ours.get(i).length; column++) {
                if (!agree(ours.get(i)[column], theirs.get(i)[column])) {
                    throw new AssertionError("Column %d of sorted row %d differs: %s, where DuckDB has %s"
                            .formatted(
                                    column + 1, i + 1, Arrays.toString(ours.get(i)), Arrays.toString(theirs.get(i))));
                }
            }
        }
    }

    private boolean hasDoubles(int column) {
        return rows.stream().anyMatch(row -> row[column] instanceof Double);
    }

    private static boolean agree(Object ours, Object theirs) {
        if (ours instanceof Number number && theirs instanceof Double near) {
            return Math.abs(number.doubleValue() - near) <= ABSOLUTE_ERROR + RELATIVE_ERROR * Math.abs(near);
        }
        return (ours instanceof Number && theirs instanceof Number)
                ? compare(ours, theirs) == 0
                : Objects.equals(ours, theirs);
    }

    private static int compare(Object one, Object other) {
        if (one instanceof Long a && other instanceof Long b) {
            return Long.compare(a, b);
        }
        return one instanceof Number && other instanceof Number
                ? exact(one).compareTo(exact(other))
                : one.toString().compareTo(other.toString());
    }

    private static BigDecimal exact(Object number) {
        return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
    }
}
