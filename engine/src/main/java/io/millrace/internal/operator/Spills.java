package io.millrace.internal.operator;

import io.millrace.internal.plan.Node;
import io.millrace.internal.state.memory.MemoryCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves the state that a stage's operators cache outside their tables into those, where a checkpoint finds it. A barrier does that at
 * once, so before it each large cache is <em>drained</em> in steps, and then kept small. Only the stage's thread uses it.
 */
public final class Spills {
    private static final int STEP_ROWS = MemoryCheck.ENABLED ? 4 : 64;

    /** With checked memory, as in the tests, caches count as large at a thousandth of the size, so that small jobs drain too. */
    private static final int FEW_ROWS_SHIFT = MemoryCheck.ENABLED ? 10 : 0;

    private final List<Runnable> atBarrier = new ArrayList<>();
    private final List<Drain> drains = new ArrayList<>();
    private boolean isDraining;

    private static final class Drain {
        final Node node;
        final long fewRows;
        final LongSupplier rows;
        final IntConsumer spill;

        /** It only falls, so that rows which keep coming cannot put the barrier off. */
        long limit;

        Drain(Node node, long fewRows, LongSupplier rows, IntConsumer spill) {
            this.node = node;
            this.fewRows = fewRows;
            this.rows = rows;
            this.spill = spill;
        }

        void lowerLimit(int by) {
            limit = Math.max(fewRows, Math.min(limit, rows.getAsLong()) - by);
            keepToLimit();
        }

        void keepToLimit() {
            long excess = rows.getAsLong() - limit;
            if (excess > 0) {
                try {
                    spill.accept((int) excess);
                } catch (Throwable e) {
                    throw OperatorFailure.in(node, "", e);
                }
            }
        }
    }

    void add(Runnable spillAll) {
        atBarrier.add(spillAll);
    }

    /**
     * Registers a cache that can be drained, besides its action for the barrier.
     *
     * @param fewRows as many as may be left for the barrier, which should take it a few milliseconds at most
     * @param rows how many it has yet to spill
     * @param spill spills so many, which are fewer than it has. It is called between entries
     */
    public void drain(Node node, long fewRows, LongSupplier rows, IntConsumer spill) {
        drains.add(new Drain(node, fewRows >> FEW_ROWS_SHIFT, rows, spill));
    }

    /** Says that a barrier is coming. */
    public void beginDraining() {
        isDraining = true;
        for (Drain drain : drains) {
            drain.limit = Long.MAX_VALUE;
            drain.lowerLimit(0);
        }
    }

    public boolean areDrained() {
        return firstUndrained() == null;
    }

    /** Spills a few rows of a cache that still has too many. */
    public void drainSome() {
        Drain drain = firstUndrained();
        if (drain != null) {
            drain.lowerLimit(STEP_ROWS);
        }
    }

    private @Nullable Drain firstUndrained() {
        for (int i = 0; i < drains.size(); i++) {
            if (drains.get(i).limit > drains.get(i).fewRows) {
                return drains.get(i);
            }
        }
        return null;
    }

    /** While a barrier is coming, spills as many rows as the last entry has added. */
    void beforeEntry() {
        for (int i = 0; isDraining && i < drains.size(); i++) {
            drains.get(i).keepToLimit();
        }
    }

    void spillAll() {
        isDraining = false;
        atBarrier.forEach(Runnable::run);
    }
}
