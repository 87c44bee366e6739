package io.millrace.monitoring.internal;

import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps the last rows, whatever they are. */
public final class RowRing implements Keeper {
    final RowSlots slots;
    private int next;

    public RowRing(Schema schema, int rows) {
        slots = new RowSlots(schema, rows);
    }

    @Override
    public void keep(Row row) {
        slots.put(claim(), row);
    }

    /** Returns the slot for the next row, which is that of the oldest. */
    int claim() {
        int slot = next;
        next = slot + 1 == slots.size() ? 0 : slot + 1;
        return slot;
    }

    /** The filled slots, oldest first. */
    IntStream order() {
        return IntStream.range(next, next + slots.size())
                .map(slot -> slot % slots.size())
                .filter(slots::isFilled);
    }

    @Override
    public RowSlots shown(@Nullable String symbol) {
        return slots.copyOf(order());
    }
}
