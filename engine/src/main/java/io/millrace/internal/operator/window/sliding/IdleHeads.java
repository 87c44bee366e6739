package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.state.table.SlotTable;

/**
 * Keeps the head slots of keys that have left a {@link SliceGrid} in the table for a while, in case they return. A key that seldom
 * trades comes and goes with each row, and this spares it the making and removing of a slot. In place of a cell, an idle head has
 * the complement of its index here.
 */
final class IdleHeads {
    private static final int MOST_HEADS = 4096;

    /** What a table adds to a head's key and two states, with some to spare for its index. */
    private static final int OVERHEAD_BYTES = 128;

    private final SliceStacks stacks;
    private final SlotTable table;
    private final long[] heads;
    private int size;

    /** They take no more than about this many bytes. */
    IdleHeads(SliceStacks stacks, int keyBytes, long mostBytes) {
        this.stacks = stacks;
        table = stacks.table;
        long fitting = mostBytes / (OVERHEAD_BYTES + keyBytes + 2L * stacks.stateBytes);
        heads = new long[(int) Math.max(1, Math.min(MOST_HEADS, fitting))];
    }

    static boolean isIdle(int cell) {
        return cell < 0;
    }

    int size() {
        return size;
    }

    void add(long head) {
        if (size == heads.length) {
            removeAll();
        }
        stacks.setCell(head, ~size);
        heads[size++] = head;
    }

    /** Removes a head from the idle ones. The caller must give it a cell. */
    void wake(long head) {
        int index = ~stacks.cellOf(head);
        heads[index] = heads[--size];
        stacks.setCell(heads[index], ~index);
    }

    /** Removes them from the table. */
    void removeAll() {
        for (; size > 0; size--) {
            table.remove(heads[size - 1]);
        }
    }
}
