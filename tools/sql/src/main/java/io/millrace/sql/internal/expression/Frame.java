package io.millrace.sql.internal.expression;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The batch that expressions are being evaluated on, and a stack of selections that their nodes borrow. So an
 * expression needs as many selections as it is deep, however many nodes it has. One thread uses it.
 */
final class Frame {
    private final Selection rows = new Selection();
    private @Nullable Batch batch;
    private int capacity = 1;
    private Selection[] stack = {};
    private int borrowed;

    /** The positions at which this evaluation has divided by zero. */
    private final BitSet zeroDivisors = new BitSet();

    private long zeroDivisions;

    /** Begins an evaluation, also after one that threw, and returns the batch's selected rows. */
    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a collector barrier.
    Selection begin(Batch next) {
        if (batch != next) {
            batch = next;
        }
        borrowed = 0;
        zeroDivisors.clear();
        rows.wrap(next.selection(), next.count());
        int last = rows.count == 0 ? 0 : rows.positions[rows.count - 1];
        if (last >= capacity) {
            capacity = 2 * Integer.highestOneBit(last);
        }
        return rows;
    }

    void markZeroDivisor(int position) {
        zeroDivisors.set(position);
    }

    /** Ends an evaluation that did not throw. One that did is repeated row by row, and so must not count. */
    void end() {
        zeroDivisions += zeroDivisors.cardinality();
    }

    /** The rows that have had a division by zero since this was last called. */
    long takeZeroDivisions() {
        long taken = zeroDivisions;
        zeroDivisions = 0;
        return taken;
    }

    /** Begins an evaluation that reads no column, and returns the one position 0. */
    Selection beginConstant() {
        rows.wrap(new int[1], 1);
        return rows;
    }

    Vector column(int index) {
        return Objects.requireNonNull(batch).column(index);
    }

    /** A bound that every position so far is below. It never falls. */
    int capacity() {
        return capacity;
    }

    /** A selection with room for all rows, which holds anything. */
    Selection borrow() {
        if (borrowed == stack.length) {
            stack = Arrays.copyOf(stack, borrowed + 1);
            stack[borrowed] = new Selection();
        }
        Selection selection = stack[borrowed++];
        if (selection.positions.length < capacity) {
            selection.positions = new int[capacity];
        }
        return selection;
    }

    /** Gives back the selections that were borrowed last. */
    void release(int selections) {
        borrowed -= selections;
    }
}
