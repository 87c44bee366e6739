package io.millrace.monitoring.internal;

import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.util.stream.IntStream;

/** Keeps the last rows, whatever they are. */
public final class TableKeeper implements Keeper {
    private static final int ROWS = 50;

    private final RowSlots slots;
    private int next;

    public TableKeeper(Schema schema) {
        slots = new RowSlots(schema, ROWS);
    }

    @Override
    public RowSlots slots() {
        return slots;
    }

    @Override
    public void keep(Row row) {
        slots.put(next, row);
        next = (next + 1) % ROWS;
    }

    @Override
    public int[] order() {
        return IntStream.range(next, next + ROWS)
                .map(slot -> slot % ROWS)
                .filter(slots::isFilled)
                .toArray();
    }
}
