package io.millrace.sql.internal.expression.eval;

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
public final class EvalContext {
    private final SelectedRows rows = new SelectedRows();
    private @Nullable Batch batch;
    private int capacity = 1;
    private SelectedRows[] stack = {};
    private int borrowed;

    /** The positions at which this evaluation has divided by zero. */
    private final BitSet zeroDivisors = new BitSet();

    private long zeroDivisions;

    /** Begins an evaluation, also after one that threw, and returns the batch's selected rows. */
    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a collector barrier.
    public SelectedRows begin(Batch next) {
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

    public void markZeroDivisor(int position) {
        zeroDivisors.set(position);
    }

    /** Ends an evaluation that did not throw. One that did is repeated row by row, and so must not count. */
    public void end() {
        zeroDivisions += zeroDivisors.cardinality();
    }

    /** The rows that have had a division by zero since this was last called. */
    public long takeZeroDivisions() {
        long taken = zeroDivisions;
        zeroDivisions = 0;
        return taken;
    }

    /** Begins an evaluation that reads no column, and returns the one position 0. */
    SelectedRows beginConstant() {
        rows.wrap(new int[1], 1);
        return rows;
    }

    Vector column(int index) {
        return Objects.requireNonNull(batch).column(index);
    }

    /** A bound that every position so far is below. It never falls. */
    public int capacity() {
        return capacity;
    }

    /** Lends a scratch selection with room for all rows. Its contents are undefined. */
    public SelectedRows borrow() {
        if (borrowed == stack.length) {
            stack = Arrays.copyOf(stack, borrowed + 1);
            stack[borrowed] = new SelectedRows();
        }
        SelectedRows selection = stack[borrowed++];
        if (selection.positions.length < capacity) {
            selection.positions = new int[capacity];
        }
        return selection;
    }

    /** How many selections are lent. */
    public int borrowed() {
        return borrowed;
    }

    /** Gives back the selections that were borrowed last. */
    public void release(int selections) {
        borrowed -= selections;
    }
}
