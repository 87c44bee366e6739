package io.millrace.internal.operator.window;

import io.millrace.internal.state.BudgetExceededException;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.MemoryAccount;
import io.millrace.internal.state.NativeBuffer;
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
    private int places;

    /**
     * One slice of time, for all keys. Each key has a <em>place</em>, the same in all panes.
     *
     * <pre>
     * | for each place: its rows' state | for each: its suffix, and the address of its next suffix | for each: 1 if it has rows |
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

        private Pane(NativeBuffer memory, int places, int stateBytes) {
            this.memory = memory;
            this.stateBytes = stateBytes;
            states = memory.address();
            suffixes = states + (long) places * stateBytes;
            marks = suffixes + (long) places * (stateBytes + Long.BYTES);
        }

        boolean has(int place) {
            return Memory.getByte(marks + place) != 0;
        }

        /** Notes that a place has rows, and returns its state. */
        long mark(int place) {
            Memory.putByte(marks + place, (byte) 1);
            return state(place);
        }

        void clear(int place) {
            Memory.putByte(marks + place, (byte) 0);
            Memory.zeroWords(state(place), (int) stateBytes);
        }

        long state(int place) {
            return states + place * stateBytes;
        }

        long suffix(int place) {
            return suffixes + place * (stateBytes + Long.BYTES);
        }

        long nextSuffix(int place) {
            return Memory.getLong(suffix(place) + stateBytes);
        }

        /** Returns the place's own suffix. */
        long link(int place, long nextSuffix) {
            Memory.putLong(suffix(place) + stateBytes, nextSuffix);
            return suffix(place);
        }
    }

    Panes(MemoryAccount account, int stateBytes, long mostBytes) {
        this.account = account;
        this.stateBytes = stateBytes;
        this.mostBytes = mostBytes;
    }

    /** How many panes of so many places it may have. */
    long mostPanes(long placeCount) {
        return mostBytes / bytesFor(placeCount);
    }

    private long bytesFor(long placeCount) {
        return placeCount * (2L * stateBytes + Long.BYTES + 1);
    }

    /** Gives its panes so many places from now on. It must be empty. */
    void resize(int newPlaces) {
        if (places != newPlaces) {
            close();
            places = newPlaces;
        }
    }

    int size() {
        return open.size();
    }

    Pane get(int index) {
        return open.get(index);
    }

    /** How many start before a time. It is quickest where that is nearly all. */
    int countBefore(long time) {
        int high = open.size();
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
            open.add(index, pane);
        }
        return pane;
    }

    private @Nullable Pane allocate() {
        try {
            return open.size() < mostPanes(places)
                    ? new Pane(new NativeBuffer(account, bytesFor(places)), places, stateBytes)
                    : null;
        } catch (BudgetExceededException e) {
            // The tables may yet have room, and if not, it is for them to say so.
            return null;
        }
    }

    /** Drops the first so many, all of whose places are clear. */
    void removeFirst(int count) {
        int kept = open.size() - count;
        for (int i = 0; i < count; i++) {
            spare.add(open.get(i));
        }
        for (int i = 0; i < kept; i++) {
            open.set(i, open.get(count + i));
        }
        while (open.size() > kept) {
            open.remove(open.size() - 1);
        }
    }

    /** Frees all panes. It can be used again. */
    @Override
    public void close() {
        removeFirst(open.size());
        while (!spare.isEmpty()) {
            spare.remove(spare.size() - 1).memory.close();
        }
    }
}
