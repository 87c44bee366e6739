package io.millrace.monitoring.internal;

import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps the ranking of the newest window, a slot for each rank. */
public final class RankingKeeper implements Keeper {
    private static final int RANKS = 100;

    private final RowSlots slots;
    private final TimestampColumn end;
    private final Int64Column rank;
    private final TextColumn symbol;
    private final byte[] utf8;
    private long newestEnd = Long.MIN_VALUE;

    public RankingKeeper(Schema schema) {
        slots = new RowSlots(schema, RANKS);
        end = schema.timestamp("window_end");
        rank = schema.int64("rank");
        symbol = schema.text("symbol");
        utf8 = new byte[symbol.type().precision()];
    }

    @Override
    public void keep(Row row) {
        if (row.get(end) < newestEnd || row.get(rank) > slots.size()) {
            return;
        }
        if (row.get(end) > newestEnd) {
            newestEnd = row.get(end);
            slots.clear(0, slots.size());
        }
        int slot = (int) row.get(rank) - 1;
        if (row.kind() != Kind.RETRACT) {
            slots.put(slot, row);
        } else if (slots.hasText(slot, symbol, utf8, row.get(symbol, utf8, 0))) {
            slots.clear(slot, slot + 1);
        }
    }

    @Override
    public RowSlots shown(@Nullable String chosen) {
        return slots.copyOf(IntStream.range(0, slots.size()).filter(slots::isFilled));
    }
}
