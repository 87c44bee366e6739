package io.millrace.sql.internal.expression.eval;

import io.millrace.internal.batch.WordBounds;
import io.millrace.internal.number.Digits;
import io.millrace.internal.number.Words;

/**
 * The loops of arithmetic, over operands of one word each. A sum adds for a sign of 1, and subtracts for -1.
 *
 * <p>Each operation has a loop to itself, since one loop that called the operation would not be compiled for any of them.
 */
public final class ArithmeticLoops {
    private ArithmeticLoops() {}

    public static Strict.Loop integerSum(Value left, Value right, int sign) {
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                long a = lefts[at & leftMask];
                long b = rights[at & rightMask];
                words[at] = sign > 0 ? CheckedMath.add(a, b) : CheckedMath.subtract(a, b);
            }
        };
    }

    public static Strict.Loop integerProduct(Value left, Value right) {
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                words[at] = CheckedMath.multiply(lefts[at & leftMask], rights[at & rightMask]);
            }
        };
    }

    /** No divisor is zero. */
    public static Strict.Loop integerQuotient(Value left, Value right) {
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                words[at] = CheckedMath.divide(lefts[at & leftMask], rights[at & rightMask]);
            }
        };
    }

    /** No divisor is zero. */
    public static Strict.Loop integerRemainder(Value left, Value right) {
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                words[at] = lefts[at & leftMask] % rights[at & rightMask];
            }
        };
    }

    public static Strict.Loop realSum(Value left, Value right, int sign) {
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                long a = lefts[at & leftMask];
                long b = rights[at & rightMask];
                words[at] = Double.doubleToLongBits(Double.longBitsToDouble(a) + sign * Double.longBitsToDouble(b));
            }
        };
    }

    public static Strict.Loop realProduct(Value left, Value right) {
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                long a = lefts[at & leftMask];
                long b = rights[at & rightMask];
                words[at] = Double.doubleToLongBits(Double.longBitsToDouble(a) * Double.longBitsToDouble(b));
            }
        };
    }

    /** A sum at a scale, whose type proves that it fits a word. */
    public static Strict.Loop narrowSum(Value left, Value right, int sign, int scale) {
        long leftFactor = Digits.powerOfTen(scale - left.type.scale());
        long rightFactor = sign * Digits.powerOfTen(scale - right.type.scale());
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                words[at] = lefts[at & leftMask] * leftFactor + rights[at & rightMask] * rightFactor;
            }
        };
    }

    /** A product whose type proves that it fits a word. */
    public static Strict.Loop narrowProduct(Value left, Value right) {
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                words[at] = lefts[at & leftMask] * rights[at & rightMask];
            }
        };
    }

    /** A sum at a scale that is at most 18 above that of either operand, so that it has fewer than 38 digits. */
    public static Strict.Loop wideSum(Value left, Value right, int sign, int scale) {
        long leftFactor = Digits.powerOfTen(scale - left.type.scale());
        long rightFactor = sign * Digits.powerOfTen(scale - right.type.scale());
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            long[] highs = out.results.highs();
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                long a = lefts[at & leftMask];
                long b = rights[at & rightMask];
                long first = a * leftFactor;
                long second = b * rightFactor;
                long sum = first + second;
                long carry = Words.carry(first, second, sum);
                words[at] = sum;
                highs[at] = Math.multiplyHigh(a, leftFactor) + Math.multiplyHigh(b, rightFactor) + carry;
            }
        };
    }

    /** A product of two words, which never has more than 38 digits. */
    public static Strict.Loop wideProduct(Value left, Value right) {
        return (rows, out) -> {
            int[] positions = rows.positions;
            long[] lefts = left.results.words();
            long[] rights = right.results.words();
            int leftMask = left.results.mask();
            int rightMask = right.results.mask();
            long[] words = out.results.words();
            long[] highs = out.results.highs();
            int from = positions[0];
            int to = positions[rows.count - 1] + 1;
            // To multiply the whole range, selected or not, is quicker than to pick most of its positions.
            if ((leftMask & rightMask) != 0
                    && 2 * rows.count > to - from
                    && WordBounds.multiplyIfSmall(lefts, rights, from, to, words)) {
                out.results.vector().extendSigns(from, to);
                return;
            }
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                long a = lefts[at & leftMask];
                long b = rights[at & rightMask];
                words[at] = a * b;
                highs[at] = Math.multiplyHigh(a, b);
            }
        };
    }
}
