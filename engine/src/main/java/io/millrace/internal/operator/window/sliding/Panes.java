package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.NativeBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The panes of a {@link SliceGrid}, in the order of their starts. It keeps those that it has dropped, to use them again. */
final class Panes implements AutoCloseable {
    private final MemoryAccount account;
    private final int stateBytes;
    private final long mostBytes;
    private final List<Pane> open = new ArrayList<>();
    private final List<Pane> spare = new ArrayList<>();
    private int cells;

    /** Where the first open pane is in its list. Those before it have been dropped. */
    private int head;

    /**
     * One slice of time, for all keys. Each key has a <em>cell</em>, the same in all panes.
     *
     * <pre>
     * | for each cell: its rows' state | for each: its suffix, and the address of its next suffix | for each: 1 if it has rows |
     * </pre>
     */
    static final class Pane {
        long start;
        long end;
        final long states;
        final long marks;

        private final NativeBuffer memory;
        private final long stateBytes;
        private final long suffixes;

        private Pane(NativeBuffer memory, int cells, int stateBytes) {
            this.memory = memory;
            this.stateBytes = stateBytes;
            states = memory.address();
            suffixes = states + (long) cells * stateBytes;
            marks = suffixes + (long) cells * (stateBytes + Long.BYTES);
        }

        boolean has(int cell) {
            return Memory.getByte(marks + cell) != 0;
        }

        /** Notes that a cell has rows, and returns its state. */
        long mark(int cell) {
            Memory.putByte(marks + cell, (byte) 1);
            return state(cell);
        }

        void clear(int cell) {
            Memory.putByte(marks + cell, (byte) 0);
            Memory.zeroWords(state(cell), (int) stateBytes);
        }

        long state(int cell) {
            return states + cell * stateBytes;
        }

        long suffix(int cell) {
            return suffixes + cell * (stateBytes + Long.BYTES);
        }

        long nextSuffix(int cell) {
            return Memory.getLong(suffix(cell) + stateBytes);
        }

        /** Returns the cell's own suffix. */
        long link(int cell, long nextSuffix) {
            Memory.putLong(suffix(cell) + stateBytes, nextSuffix);
            return suffix(cell);
        }
    }

    Panes(MemoryAccount account, int stateBytes, long mostBytes) {
        this.account = account;
        this.stateBytes = stateBytes;
        this.mostBytes = mostBytes;
    }

    /** How many panes of this many cells it may have. */
    long mostPanes(long cellCount) {
        return mostBytes / bytesFor(cellCount);
    }

    private long bytesFor(long cellCount) {
        return cellCount * (2L * stateBytes + Long.BYTES + 1);
    }

    /** Gives its panes this many cells from now on. It must be empty. */
    void resize(int newCells) {
        if (cells != newCells) {
            close();
            cells = newCells;
        }
    }

    int size() {
        return open.size() - head;
    }

    Pane get(int index) {
        return open.get(head + index);
    }

    /** How many start before a time. It is quickest where that is nearly all. */
    int countBefore(long time) {
        int high = size();
        if (high == 0 || get(high - 1).start < time) {
            return high;
        }
        if (--high == 0 || get(high - 1).start < time) {
            return high;
        }
        int low = 0;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (get(middle).start < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Adds an empty pane at an index, or returns null if there is no room. */
    @Nullable
    Pane insert(int index, long start, long end) {
        Pane pane = spare.isEmpty() ? allocate() : spare.remove(spare.size() - 1);
        if (pane != null) {
            pane.start = start;
            pane.end = end;
            open.add(head + index, pane);
        }
        return pane;
    }

    private @Nullable Pane allocate() {
        try {
            return size() < mostPanes(cells)
                    ? new Pane(new NativeBuffer(account, bytesFor(cells)), cells, stateBytes)
                    : null;
        } catch (BudgetExceededException e) {
            // The tables may still have room, and if not, the failure comes from there.
            return null;
        }
    }

    /** Drops the first n, all of whose cells are clear. */
    void removeFirst(int count) {
        for (int i = 0; i < count; i++) {
            spare.add(open.get(head++));
        }
        int kept = size();
        if (head >= kept) {
            for (int i = 0; i < kept; i++) {
                open.set(i, get(i));
            }
            for (; head > 0; head--) {
                open.remove(open.size() - 1);
            }
        }
    }

    /** Frees all panes. It can be used again. */
    @Override
    public void close() {
        removeFirst(size());
        while (!spare.isEmpty()) {
            spare.remove(spare.size() - 1).memory.close();
        }
    }
}
