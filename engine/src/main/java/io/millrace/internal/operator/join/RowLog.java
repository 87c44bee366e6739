package io.millrace.internal.operator.join;

import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.collection.EntryRing;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.BudgetExceededException;
import java.util.function.IntConsumer;

/**
 * A ring of numbered entries that caches a join's newest rows in front of its tables. It is bounded and is not stored: its owner <em>spills</em>
 * the rows into the tables before a checkpoint, when it is full, and when memory is short.
 */
final class RowLog {

    /** In place of an entry's number. */
    static final int NONE = 0;

    /** A barrier takes a few milliseconds to spill this many. */
    private static final int FEW_ENTRIES = 1 << 14;

    private final Stage stage;
    private final EntryRing ring;
    private final Runnable spill;
    private int oldest = NONE + 1;
    private int next = oldest;

    /** {@code spillOldest} must store and remove so many entries. */
    RowLog(OperatorContext context, int entryBytes, IntConsumer spillOldest) {
        spill = () -> spillOldest.accept(size());
        stage = context.stage();
        ring = new EntryRing(stage.account(context.node()), entryBytes);
        stage.onClose(ring::close);
        stage.holdOutsideTables(context.node(), this::size, spill);
        stage.spills().drain(context.node(), FEW_ENTRIES, this::size, spillOldest);
        stage.whenShortOfMemory(context.node(), this::giveBackMemory);
    }

    int size() {
        return next - oldest;
    }

    boolean isEmpty() {
        return oldest == next;
    }

    /** The number of its first entry. */
    int oldest() {
        return oldest;
    }

    /** An entry's address, which is valid until {@link #makeRoom}. */
    long address(int number) {
        return ring.address(number);
    }

    /** Called before each {@link #add}, and may spill. */
    void makeRoom() {
        if (next == Integer.MAX_VALUE) {
            spill.run();
            oldest = NONE + 1;
            next = oldest;
        } else if (next - oldest == ring.capacity() && !grows()) {
            spill.run();
        }
    }

    private boolean grows() {
        if (stage.isShortOfMemory() || 2 * ring.capacity() * ring.reservedBytesPerEntry() > stage.cacheBytes()) {
            return false;
        }
        try {
            ring.grow();
            return true;
        } catch (BudgetExceededException e) {
            // The tables may still have room, and if not, the failure comes from there.
            return false;
        }
    }

    /** Adds an entry, which may hold anything, and returns its number. */
    int add() {
        return next++;
    }

    void removeOldest() {
        oldest++;
    }

    private void giveBackMemory() {
        if (ring.capacity() > 1) {
            spill.run();
            ring.shrink();
        }
    }
}
