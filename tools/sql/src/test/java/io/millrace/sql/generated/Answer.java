package io.millrace.sql.generated;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A table of results. A value is null, a {@link BigDecimal}, a {@link Double}, a {@link String}, a {@link Boolean} or an
 * {@link Instant}.
 */
record Answer(List<List<Object>> rows) {
    private static final double TOLERANCE = 1e-9;

    boolean matches(Answer other, boolean inOrder) {
        if (rows.size() != other.rows.size()) {
            return false;
        }
        if (inOrder) {
            return IntStream.range(0, rows.size()).allMatch(i -> same(rows.get(i), other.rows.get(i)));
        }
        List<List<Object>> unmatched = new ArrayList<>(other.rows);
        for (List<Object> row : rows) {
            int match = 0;
            while (match < unmatched.size() && !same(row, unmatched.get(match))) {
                match++;
            }
            if (match == unmatched.size()) {
                return false;
            }
            unmatched.remove(match);
        }
        return true;
    }

    private static boolean same(List<Object> row, List<Object> other) {
        return row.size() == other.size()
                && IntStream.range(0, row.size()).allMatch(i -> sameValue(row.get(i), other.get(i)));
    }

    private static boolean sameValue(Object value, Object other) {
        if (value instanceof BigDecimal exact && other instanceof BigDecimal otherExact) {
            return exact.compareTo(otherExact) == 0;
        }
        if (value instanceof Number number && other instanceof Number otherNumber) {
            return Math.abs(number.doubleValue() - otherNumber.doubleValue())
                    <= TOLERANCE * Math.max(1, Math.abs(number.doubleValue()));
        }
        return Objects.equals(value, other);
    }

    @Override
    public String toString() {
        return rows.size() + " rows " + rows.subList(0, Math.min(rows.size(), 20));
    }
}
