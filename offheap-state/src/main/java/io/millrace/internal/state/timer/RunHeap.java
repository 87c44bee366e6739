package io.millrace.internal.state.timer;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.Page;

/**
 * A binary heap of the sorted lists (runs) of a {@link TimerQueue}, ordered by their <em>bounds</em>: no timer of a run precedes its
 * bound. A run has a number, from 0, and a record that stays in place while its node moves.
 *
 * <pre>
 * node:    | time (8) | origin (8) | namespace (8) | run (4) | unused (4) |
 * record:  | first slot (4) | last slot (4) | place of the node, or the next free run (4) |
 * </pre>
 */
final class RunHeap {
    static final int NO_RUN = -1;

    private static final long NODE_BYTES = 32;
    private static final int TIME_OFFSET = 0;
    private static final int ORIGIN_OFFSET = 8;
    private static final int NAMESPACE_OFFSET = 16;
    private static final int RUN_OFFSET = 24;

    private static final long RECORD_BYTES = 12;
    private static final int HEAD_OFFSET = 0;
    private static final int TAIL_OFFSET = 4;
    private static final int PLACE_OFFSET = 8;

    private static final int FIRST_CAPACITY = 8;

    private final Arena arena;
    private Page nodePage;
    private Page recordPage;
    private long nodes;
    private long records;
    private long capacity = FIRST_CAPACITY;
    private int size;
    private int freeRun = NO_RUN;

    RunHeap(Arena arena) {
        this.arena = arena;
        nodePage = arena.allocate(capacity * NODE_BYTES);
        recordPage = arena.allocate(capacity * RECORD_BYTES);
        nodes = nodePage.address();
        records = recordPage.address();
    }

    boolean isEmpty() {
        return size == 0;
    }

    int firstRun() {
        return Memory.getInt(nodes + RUN_OFFSET);
    }

    long firstTime() {
        return Memory.getLong(nodes + TIME_OFFSET);
    }

    int head(int run) {
        return Memory.getInt(record(run) + HEAD_OFFSET);
    }

    void setHead(int run, int id) {
        Memory.putInt(record(run) + HEAD_OFFSET, id);
    }

    int tail(int run) {
        return Memory.getInt(record(run) + TAIL_OFFSET);
    }

    void setTail(int run, int id) {
        Memory.putInt(record(run) + TAIL_OFFSET, id);
    }

    /** Makes room for one more run, so that {@link #add} cannot fail. */
    void reserve() {
        if (size == capacity) {
            grow();
        }
    }

    /** Adds a run with the given bound, and returns its number. */
    int add(long time, long origin, long namespace) {
        int run = freeRun;
        if (run == NO_RUN) {
            run = size;
        } else {
            freeRun = Memory.getInt(record(run) + PLACE_OFFSET);
        }
        write(siftUp(size++, time, origin, namespace), time, origin, namespace, run);
        return run;
    }

    void remove(int run) {
        int place = Memory.getInt(record(run) + PLACE_OFFSET);
        Memory.putInt(record(run) + PLACE_OFFSET, freeRun);
        freeRun = run;
        if (place != --size) {
            long last = node(size);
            long time = Memory.getLong(last + TIME_OFFSET);
            long origin = Memory.getLong(last + ORIGIN_OFFSET);
            long namespace = Memory.getLong(last + NAMESPACE_OFFSET);
            int raised = siftUp(place, time, origin, namespace);
            move(size, raised != place ? raised : siftDown(place, time, origin, namespace));
        }
    }

    /** Raises the first run's bound, and returns whether it is still the first. */
    boolean raiseFirst(long time, long origin, long namespace) {
        int run = firstRun();
        int place = siftDown(0, time, origin, namespace);
        write(place, time, origin, namespace, run);
        return place == 0;
    }

    /** Whether some run besides the first has a bound before a timer. */
    boolean othersMayPrecede(long time, long origin, long namespace) {
        return (size > 1 && precedes(node(1), time, origin, namespace))
                || (size > 2 && precedes(node(2), time, origin, namespace));
    }

    private void grow() {
        nodePage = arena.ensure(nodePage, 2 * capacity * NODE_BYTES);
        nodes = nodePage.address();
        recordPage = arena.ensure(recordPage, 2 * capacity * RECORD_BYTES);
        records = recordPage.address();
        capacity *= 2;
    }

    /** Moves a hole up to where a bound belongs, and returns that place. */
    private int siftUp(int start, long time, long origin, long namespace) {
        int hole = start;
        while (hole > 0) {
            int parent = (hole - 1) >>> 1;
            if (precedes(node(parent), time, origin, namespace)) {
                break;
            }
            move(parent, hole);
            hole = parent;
        }
        return hole;
    }

    /** Moves a hole down to where a bound belongs, and returns that place. */
    private int siftDown(int start, long time, long origin, long namespace) {
        int hole = start;
        while (hole < size >>> 1) {
            int child = 2 * hole + 1;
            if (child + 1 < size) {
                child += oneIfPrecedes(node(child + 1), node(child));
            }
            if (!precedes(node(child), time, origin, namespace)) {
                break;
            }
            move(child, hole);
            hole = child;
        }
        return hole;
    }

    /** Which of two children is the earlier cannot be predicted, so unless their times are equal it takes no branch. */
    private static int oneIfPrecedes(long node, long other) {
        long time = Memory.getLong(node + TIME_OFFSET);
        long otherTime = Memory.getLong(other + TIME_OFFSET);
        if (time == otherTime || (time ^ otherTime) < 0) {
            return precedes(node, other) ? 1 : 0;
        }
        return (int) ((time - otherTime) >>> 63);
    }

    private static boolean precedes(long node, long other) {
        return precedes(
                node,
                Memory.getLong(other + TIME_OFFSET),
                Memory.getLong(other + ORIGIN_OFFSET),
                Memory.getLong(other + NAMESPACE_OFFSET));
    }

    private static boolean precedes(long node, long time, long origin, long namespace) {
        return TimerOrder.precedes(
                Memory.getLong(node + TIME_OFFSET),
                Memory.getLong(node + ORIGIN_OFFSET),
                Memory.getLong(node + NAMESPACE_OFFSET),
                time,
                origin,
                namespace);
    }

    private void move(int from, int to) {
        long node = node(from);
        write(
                to,
                Memory.getLong(node + TIME_OFFSET),
                Memory.getLong(node + ORIGIN_OFFSET),
                Memory.getLong(node + NAMESPACE_OFFSET),
                Memory.getInt(node + RUN_OFFSET));
    }

    private void write(int place, long time, long origin, long namespace, int run) {
        long node = node(place);
        Memory.putLong(node + TIME_OFFSET, time);
        Memory.putLong(node + ORIGIN_OFFSET, origin);
        Memory.putLong(node + NAMESPACE_OFFSET, namespace);
        Memory.putInt(node + RUN_OFFSET, run);
        Memory.putInt(record(run) + PLACE_OFFSET, place);
    }

    private long node(int place) {
        return nodes + place * NODE_BYTES;
    }

    private long record(int run) {
        return records + run * RECORD_BYTES;
    }
}
