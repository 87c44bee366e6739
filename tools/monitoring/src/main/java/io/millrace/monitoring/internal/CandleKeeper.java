package io.millrace.monitoring.internal;

import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the latest bars of all symbols in one ring, so that any symbol can be shown at once. A symbol that a page asks for also gets a ring of
 * its own, in which its bars last however many symbols there are. Updates and retractions are kept as they come, and applied on reading.
 */
public final class CandleKeeper implements Keeper {
    private static final int SHOWN_BARS = 60;
    private static final int SHARED_ROWS = 32_768;

    private static final int EARLY_ROWS = 8_192;

    /** More than are shown, to leave room for retracted bars. */
    private static final int FOLLOWED_ROWS = 256;

    private static final int FOLLOWED_SYMBOLS = 8;
    private static final int SUGGESTIONS = 50;

    @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
    private record Followed(byte[] symbol, RowRing bars) {}

    private final Schema schema;
    private final TimestampColumn start;
    private final TimestampColumn end;
    private final TextColumn symbol;
    private final boolean canUpdate;
    private final RowRing shared;

    /** Open windows are written again and again, and would soon push all closed ones out of the shared ring. */
    private final RowRing early;

    /** The one that was asked for longest ago is first. */
    private final List<Followed> followed = new ArrayList<>();

    /** @param canUpdate whether a row may stand for an earlier one of the same window */
    public CandleKeeper(Schema schema, boolean canUpdate) {
        this.schema = schema;
        this.canUpdate = canUpdate;
        start = schema.timestamp("window_start");
        end = schema.timestamp("window_end");
        symbol = schema.text("symbol");
        shared = new RowRing(schema, SHARED_ROWS);
        early = new RowRing(schema, canUpdate ? EARLY_ROWS : 1);
    }

    @Override
    public void keep(Row row) {
        RowRing ring = row.kind() == Kind.EARLY ? early : shared;
        int slot = ring.claim();
        ring.slots.put(slot, row);
        for (int i = 0; i < followed.size(); i++) {
            offer(ring.slots, slot, followed.get(i));
        }
    }

    /** Copies a bar if it is of the followed symbol, over any earlier one of its window. */
    private void offer(RowSlots from, int slot, Followed to) {
        if (from.hasText(slot, symbol, to.symbol, to.symbol.length)) {
            RowSlots bars = to.bars.slots;
            int later = 0;
            for (int own = 0; canUpdate && own < bars.size() && bars.isFilled(own); own++) {
                if (bars.time(own, end) == from.time(slot, end) && bars.time(own, start) == from.time(slot, start)) {
                    bars.put(own, from, slot);
                    return;
                }
                later += bars.time(own, end) > from.time(slot, end) ? 1 : 0;
            }
            // Corrections of bars that are too old to be shown must not push out those that are.
            if (later < 2 * SHOWN_BARS) {
                bars.put(to.bars.claim(), from, slot);
            }
        }
    }

    @Override
    public RowSlots shown(@Nullable String chosen) {
        String name = chosen != null ? chosen : symbols().findFirst().orElse("");
        RowRing bars = follow(name.getBytes(StandardCharsets.UTF_8));
        RowSlots slots = bars.slots;
        Comparator<Integer> byWindow = Comparator.<Integer>comparingLong(slot -> slots.time(slot, end))
                .thenComparingLong(slot -> slots.time(slot, start));
        List<Integer> current = bars.order()
                .filter(slot -> slots.kind(slot) != Kind.RETRACT)
                .boxed()
                .toList();
        return slots.copyOf(current.stream()
                .sorted(byWindow)
                .skip(Math.max(0, current.size() - SHOWN_BARS))
                .mapToInt(Integer::intValue));
    }

    private RowRing follow(byte[] name) {
        Followed wanted = followed.stream()
                .filter(one -> Arrays.equals(one.symbol, name))
                .findAny()
                .orElseGet(() -> new Followed(name, new RowRing(schema, FOLLOWED_ROWS)));
        if (!followed.remove(wanted)) {
            // A window's early rows come before its others.
            Stream.of(early, shared).forEach(ring -> ring.order().forEach(slot -> offer(ring.slots, slot, wanted)));
        }
        followed.add(wanted);
        followed.subList(0, Math.max(0, followed.size() - FOLLOWED_SYMBOLS)).clear();
        return wanted.bars;
    }

    /** Some of the symbols with recent bars that contain a text, in either case. The shortest come first, so an exact match does. */
    List<String> search(String text) {
        String wanted = text.toLowerCase(Locale.ROOT);
        return symbols()
                .distinct()
                .filter(name -> name.toLowerCase(Locale.ROOT).contains(wanted))
                .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .limit(SUGGESTIONS)
                .toList();
    }

    private Stream<String> symbols() {
        return Stream.of(shared, early).flatMap(ring -> ring.order().mapToObj(slot -> ring.slots.text(slot, symbol)));
    }
}
