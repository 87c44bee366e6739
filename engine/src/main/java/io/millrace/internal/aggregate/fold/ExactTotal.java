package io.millrace.internal.aggregate.fold;

import io.millrace.internal.number.Digits;
import io.millrace.internal.number.WideInt;
import io.millrace.internal.number.Words;
import io.millrace.internal.state.memory.Memory;

/**
 * An exact total in state: a two's complement integer, least word first, over ten to the power of {@code scale}.
 *
 * <pre>
 *  +--------+-----+------------------------------------------+
 *  | word 0 | ... | top word: 63 bits of carries, 1 bit seen |
 *  +--------+-----+------------------------------------------+
 * </pre>
 *
 * It has one word more than its terms, so it cannot wrap in fewer than 2^62 rows, and only the final result has to fit
 * a column. The lowest bit of the top word tells a total of zero from a total of nothing.
 */
public record ExactTotal(int offset, int words, int scale) implements Total {
    private static final long SEEN = 1;

    /** Adds one. An exact total of one word can do no more, and so is a count. */
    public void increment(long state) {
        carryInto(state, 0, 1);
    }

    /** Makes it a total of one word, which has seen a value. */
    public void set(long state, long total) {
        for (int i = 0; i < words; i++) {
            long word = i == 0 ? total : total >> 63;
            Memory.putLong(address(state, i), i == words - 1 ? word << 1 | SEEN : word);
        }
    }

    /** Adds a signed term of one word. */
    public void add(long state, long term) {
        long at = state + offset;
        long old = Memory.getLong(at);
        long sum = old + term;
        Memory.putLong(at, sum);
        // Mostly a total is positive and stays so.
        if ((old <= 0 || sum <= 0) && mayChangeUpperWords(old, old, sum)) {
            carryInto(state, 1, Words.carry(old, term, sum) + (term >> 63));
        }
    }

    /** Adds a signed term of two words, shifted up by {@code word} words. */
    public void add(long state, int word, long high, long low) {
        long at = address(state, word);
        long oldLow = Memory.getLong(at);
        long oldHigh = Memory.getLong(at + Long.BYTES);
        long sumLow = oldLow + low;
        long sumHigh = oldHigh + high + Words.carry(oldLow, low, sumLow);
        Memory.putLong(at, sumLow);
        Memory.putLong(at + Long.BYTES, sumHigh);
        if (mayChangeUpperWords(oldLow, oldHigh, sumHigh)) {
            carryInto(state, word + 2, Words.carry(oldHigh, high, sumHigh) + (high >> 63));
        }
    }

    /** Adds a term that has at least two words fewer than the exact total. */
    public void add(long state, WideInt term) {
        for (int i = 0; i < Math.max(1, term.length()); i++) {
            long word = term.word(i);
            if (term.signum() < 0) {
                add(state, i, Words.negatedHigh(0, word), -word);
            } else {
                add(state, i, 0, word);
            }
        }
    }

    /** A carry or borrow flips the top bit below it, and a total that had any bit set is marked as seen already. */
    private static boolean mayChangeUpperWords(long oldLow, long oldHigh, long sumHigh) {
        return oldLow == 0 || (oldHigh ^ sumHigh) < 0;
    }

    /** Adds -1, 0 or 1 at a word, and marks the total as seen. */
    private void carryInto(long state, int word, long carry) {
        long topCarry = word < words - 1 && carry != 0 ? ripple(state, word, carry) : carry;
        long top = address(state, words - 1);
        Memory.putLong(top, (Memory.getLong(top) + 2 * topCarry) | SEEN);
    }

    /** Returns what is left for the top word. */
    private long ripple(long state, int from, long carry) {
        for (int i = from; i < words - 1; i++) {
            long old = Memory.getLong(address(state, i));
            Memory.putLong(address(state, i), old + carry);
            if (old != (carry > 0 ? -1 : 0)) {
                return 0;
            }
        }
        return carry;
    }

    public void merge(long state, long other) {
        long top = address(state, words - 1);
        if (words == 2 || words == 3) {
            long old = Memory.getLong(state + offset);
            long term = Memory.getLong(other + offset);
            long upper = (Memory.getLong(address(other, words - 1)) ^ SEEN)
                    | (words == 3 ? Memory.getLong(address(other, 1)) : 0);
            // Mostly the other is small and positive, and there is no carry.
            if (upper == 0 && (old | term) >= 0) {
                Memory.putLong(state + offset, old + term);
                Memory.putLong(top, Memory.getLong(top) | SEEN);
                return;
            }
        }
        mergeWords(state, other);
    }

    private void mergeWords(long state, long other) {
        long carry = 0;
        for (int i = 0; i < words - 1; i++) {
            long old = Memory.getLong(address(state, i));
            long term = Memory.getLong(address(other, i));
            long sum = old + term + carry;
            Memory.putLong(address(state, i), sum);
            carry = Words.carry(old, term, sum);
        }
        long top = address(state, words - 1);
        long otherTop = Memory.getLong(address(other, words - 1));
        Memory.putLong(top, (Memory.getLong(top) + (otherTop & ~SEEN) + 2 * carry) | (otherTop & SEEN));
    }

    /** Takes away a total that was merged into it. It still counts as having seen what it has. */
    public void subtract(long state, long other) {
        long borrow = 0;
        for (int i = 0; i < words - 1; i++) {
            long old = Memory.getLong(address(state, i));
            long term = Memory.getLong(address(other, i));
            long difference = old - term - borrow;
            Memory.putLong(address(state, i), difference);
            borrow = Words.borrow(old, term, difference);
        }
        long top = address(state, words - 1);
        Memory.putLong(top, Memory.getLong(top) - (Memory.getLong(address(other, words - 1)) & ~SEEN) - 2 * borrow);
    }

    /** Whether nothing has been added, not even a zero. */
    public boolean isEmpty(long state) {
        return Memory.getLong(address(state, words - 1)) == 0;
    }

    /** Whether {@link #low} is the whole total. */
    public boolean fitsWord(long state) {
        long sign = low(state) >> 63;
        for (int i = 1; i < words; i++) {
            if (word(state, i) != sign) {
                return false;
            }
        }
        return true;
    }

    public long low(long state) {
        return word(state, 0);
    }

    public WideInt load(long state, WideInt into) {
        for (int i = 0; i < words; i++) {
            into.stage(i, word(state, i));
        }
        return into.setStaged(words);
    }

    @Override
    public double toDouble(long state, Workspace workspace) {
        if (fitsWord(state) && Digits.dividesAsDoubles(low(state), scale)) {
            return (double) low(state) / Digits.powerOfTenAsDouble(scale);
        }
        return load(state, workspace.left()).ratio(workspace.right().set(1).scaleUp(scale));
    }

    private long word(long state, int index) {
        long word = Memory.getLong(address(state, index));
        return index == words - 1 ? word >> 1 : word;
    }

    private long address(long state, int word) {
        return state + offset + (long) word * Long.BYTES;
    }
}
