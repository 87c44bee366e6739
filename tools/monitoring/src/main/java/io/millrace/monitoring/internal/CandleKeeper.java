package io.millrace.monitoring.internal;

import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Keeps the last bars of the first symbols to have any, in a ring of slots for each. A symbol gives its ring to a new one
 * once it has had no bar while the others have had enough to fill every ring.
 */
public final class CandleKeeper implements Keeper {
    private static final int SYMBOLS = 20;
    private static final int BARS = 60;
    private static final int NONE = -1;

    private final RowSlots slots;
    private final boolean canUpdate;
    private final TimestampColumn start;
    private final TimestampColumn end;
    private final TextColumn symbol;
    private final byte[] utf8;

    /** For each ring, how many bars its symbol has had, and the value of {@link #keptRows} at the last of them. */
    private final long[] bars = new long[SYMBOLS];

    private final long[] lastKept = new long[SYMBOLS];
    private long keptRows;

    /** @param canUpdate whether a row may stand for an earlier one of the same window */
    public CandleKeeper(Schema schema, boolean canUpdate) {
        this.canUpdate = canUpdate;
        slots = new RowSlots(schema, SYMBOLS * BARS);
        start = schema.timestamp("window_start");
        end = schema.timestamp("window_end");
        symbol = schema.text("symbol");
        utf8 = new byte[symbol.type().precision()];
    }

    @Override
    public RowSlots slots() {
        return slots;
    }

    @Override
    public void keep(Row row) {
        int ring = ringOf(row);
        if (ring == NONE) {
            return;
        }
        int earlier = canUpdate ? slotOfWindow(ring, row) : NONE;
        if (row.kind() != Kind.RETRACT) {
            slots.put(earlier == NONE ? slot(ring, bars[ring]++) : earlier, row);
            lastKept[ring] = ++keptRows;
        } else if (earlier != NONE) {
            slots.clear(earlier, earlier + 1);
        }
    }

    private static int slot(int ring, long bar) {
        return ring * BARS + (int) (bar % BARS);
    }

    private int ringOf(Row row) {
        int length = row.get(symbol, utf8, 0);
        int free = NONE;
        for (int ring = SYMBOLS - 1; ring >= 0; ring--) {
            if (bars[ring] > 0 && slots.hasText(slot(ring, 0), symbol, utf8, length)) {
                return ring;
            }
            if (bars[ring] == 0 || (free == NONE && keptRows - lastKept[ring] > SYMBOLS * BARS)) {
                free = ring;
            }
        }
        if (free != NONE) {
            bars[free] = 0;
            slots.clear(free * BARS, (free + 1) * BARS);
        }
        return free;
    }

    private int slotOfWindow(int ring, Row row) {
        for (int slot = ring * BARS; slot < (ring + 1) * BARS; slot++) {
            if (slots.isFilled(slot)
                    && slots.time(slot, start) == row.get(start)
                    && slots.time(slot, end) == row.get(end)) {
                return slot;
            }
        }
        return NONE;
    }

    @Override
    public int[] order() {
        return IntStream.range(0, slots.size())
                .map(place -> slot(place / BARS, bars[place / BARS] + place))
                .filter(slots::isFilled)
                .boxed()
                .sorted(Comparator.comparingLong(slot -> slots.time(slot, end)))
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
