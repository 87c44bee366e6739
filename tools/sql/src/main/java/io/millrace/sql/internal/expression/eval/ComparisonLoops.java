package io.millrace.sql.internal.expression.eval;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;
import io.millrace.row.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * The loops of comparisons, each of which is true in some {@link Orderings}. They write every position and count only those
 * that are kept, so that an outcome that cannot be predicted costs no branch. The left operand is a constant only where
 * the right one is too, and then they run once, on position 0.
 */
public final class ComparisonLoops {
    private ComparisonLoops() {}

    /** Compares words of one scale, or doubles. */
    public static Strict.Test words(Value left, Value right, int orders) {
        boolean real = left.is(ColumnType.Family.FLOAT64);
        return (rows, truth, into) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int wanted = Orderings.giving(truth, orders);
            int kept = 0;
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                into[kept] = at;
                kept += Orderings.count(wanted, Orderings.sign(key(lefts[at], real), key(rights[at], real)));
            }
            return kept;
        };
    }

    /** Compares words with a constant of any scale, or doubles with a double, as the range of words that pass. So it cannot test for "not equal". */
    public static Strict.Test withConstant(Value value, Value constant, int orders) {
        BigDecimal bound = asKey(value, constant);
        BigInteger floor = bound.setScale(0, RoundingMode.FLOOR).toBigInteger();
        BigInteger ceiling = bound.setScale(0, RoundingMode.CEILING).toBigInteger();
        boolean inclusive = (orders & Orderings.EQUAL) != 0;
        BigInteger least = BigInteger.valueOf(Long.MIN_VALUE);
        BigInteger most = BigInteger.valueOf(Long.MAX_VALUE);
        if ((orders & Orderings.BELOW) == 0) {
            least = least.max(inclusive ? ceiling : floor.add(BigInteger.ONE));
        }
        if ((orders & Orderings.ABOVE) == 0) {
            most = most.min(inclusive ? floor : ceiling.subtract(BigInteger.ONE));
        }
        return least.compareTo(most) > 0 ? never(value) : range(value, least.longValue(), most.longValue());
    }

    /** The test that no word passes. */
    static Strict.Test never(Value value) {
        Strict.Test always = range(value, Long.MIN_VALUE, Long.MAX_VALUE);
        return (rows, truth, into) -> always.keep(rows, !truth, into);
    }

    /** The {@link #key} that a value has where it equals a constant. It need not be whole, or fit a word. */
    static BigDecimal asKey(Value value, Value constant) {
        return value.is(ColumnType.Family.FLOAT64)
                ? BigDecimal.valueOf(Orderings.ofDouble(Double.doubleToLongBits(constant.real)))
                : constant.exact().toBigDecimal().movePointRight(value.type.scale());
    }

    /** Tests whether a key lies within two bounds, which are included. */
    static Strict.Test range(Value value, long least, long most) {
        boolean real = value.is(ColumnType.Family.FLOAT64);
        if (!real && most - least >= 0) {
            return shortRange(value, least, most - least);
        }
        // Moved so that the range starts at the lowest word, a key needs only one comparison.
        long shift = Long.MIN_VALUE - least;
        long end = most + shift;
        return (rows, truth, into) -> {
            int[] positions = rows.positions;
            long[] words = value.results.words();
            int keepsInside = truth ? 1 : 0;
            int kept = 0;
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                into[kept] = at;
                kept += Orderings.below(end, key(words[at], real) + shift) ^ keepsInside;
            }
            return kept;
        };
    }

    /** A range of under half of all words, as most are, takes fewer steps to test. */
    private static Strict.Test shortRange(Value value, long least, long length) {
        return (rows, truth, into) -> {
            int[] positions = rows.positions;
            long[] words = value.results.words();
            long keepsInside = truth ? -1 : 0;
            int count = rows.count;
            int kept = 0;
            if (Batch.areAdjacent(positions, 0, count)) {
                for (int at = positions[0], end = at + count; at < end; at++) {
                    into[kept] = at;
                    kept += countIf(words[at] - least, length, keepsInside);
                }
                return kept;
            }
            for (int i = 0; i < count; i++) {
                int at = positions[i];
                into[kept] = at;
                kept += countIf(words[at] - least, length, keepsInside);
            }
            return kept;
        };
    }

    /** Gives 1 for a number from 0 to a length if {@code keepsInside} is -1, and for any other number if it is 0. */
    private static int countIf(long number, long length, long keepsInside) {
        return (int) (((number | (length - number)) ^ keepsInside) >>> 63);
    }

    /** Tests whether a key is among some, which are sorted. */
    static Strict.Test among(Value value, long[] keys) {
        boolean real = value.is(ColumnType.Family.FLOAT64);
        return (rows, truth, into) -> {
            int[] positions = rows.positions;
            long[] words = value.results.words();
            int wanted = Orderings.giving(truth, Orderings.EQUAL);
            int kept = 0;
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                long key = key(words[at], real);
                int found = 0;
                for (int span = keys.length; span > 1; span -= span >>> 1) {
                    int half = span >>> 1;
                    found += half & (Orderings.below(key, keys[found + half]) - 1);
                }
                into[kept] = at;
                kept += Orderings.count(wanted, Orderings.sign(key, keys[found]));
            }
            return kept;
        };
    }

    /** An integer that orders as the value with this word does. */
    private static long key(long word, boolean real) {
        return real ? Orderings.ofDouble(word) : word;
    }

    /** Compares wide decimals of one scale. */
    public static Strict.Test wideDecimals(Value left, Value right, int orders) {

        return (rows, truth, into) -> {
            if (left.results.hasMisfits() || right.results.hasMisfits()) {
                return keepEachRow(left, right, rows, Orderings.giving(truth, orders), into);
            }
            int[] positions = rows.positions;
            long[] leftLows = left.results.words();
            long[] leftHighs = left.results.highs();
            long[] rightLows = right.results.words();
            long[] rightHighs = right.results.highs();
            int mask = right.results.mask();
            int wanted = Orderings.giving(truth, orders);
            int kept = 0;
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                int byHighs = Orderings.sign(leftHighs[at], rightHighs[at & mask]);
                int byLows = Orderings.sign(leftLows[at] + Long.MIN_VALUE, rightLows[at & mask] + Long.MIN_VALUE);
                into[kept] = at;
                kept += Orderings.count(wanted, Integer.signum(2 * byHighs + byLows));
            }
            return kept;
        };
    }

    public static Strict.Test texts(Value left, Value right, int orders) {
        return (rows, truth, into) -> {
            Vector lefts = left.results.vector();
            Vector rights = right.results.vector();
            int mask = right.results.mask();
            int wanted = Orderings.giving(truth, orders);
            int kept = 0;
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = rows.positions[i];
                int order = lefts.pool().compare(lefts.reference(at), rights.pool(), rights.reference(at & mask));
                into[kept] = at;
                kept += Orderings.count(wanted, Integer.signum(order));
            }
            return kept;
        };
    }

    /** Compares decimals of which some do not fit their type, and so have a scale of their own. */
    private static int keepEachRow(Value left, Value right, SelectedRows rows, int wanted, int[] into) {
        int kept = 0;
        for (int i = 0, count = rows.count; i < count; i++) {
            int at = rows.positions[i];
            left.load(at);
            right.load(at);
            into[kept] = at;
            kept += Orderings.count(wanted, Integer.signum(left.decimal.compareTo(right.decimal)));
        }
        return kept;
    }
}
