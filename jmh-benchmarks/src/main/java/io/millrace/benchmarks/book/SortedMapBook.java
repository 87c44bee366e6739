package io.millrace.benchmarks.book;

import io.millrace.OrderBook;
import io.millrace.Processor;
import io.millrace.extension.KeyContext;
import io.millrace.extension.KeyedFunction;
import io.millrace.extension.MapState;
import io.millrace.extension.SortedMapState;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;

/** A book by level as a user's own function, with a sorted map for each side. */
final class SortedMapBook implements KeyedFunction {
    private static final TextColumn SIDE = MillraceBook.LEVEL_MESSAGE.text("side");
    private static final DecimalColumn PRICE = MillraceBook.LEVEL_MESSAGE.decimal("price");
    private static final Int64Column SIZE = MillraceBook.LEVEL_MESSAGE.int64("size");
    private static final Schema KEY = Schema.builder().decimal("price", 18, 4).build();
    private static final Schema VALUE = Schema.builder().int64("size").build();
    private static final DecimalColumn KEY_PRICE = KEY.decimal("price");
    private static final Int64Column VALUE_SIZE = VALUE.int64("size");
    private static final Schema RESULT =
            OrderBook.byLevel().depth(BookFeed.DEPTH).resultSchema(MillraceBook.LEVEL_MESSAGE);
    private static final Column[] FIELDS = RESULT.columns().stream()
            .skip(MillraceBook.LEVEL_MESSAGE.columns().size())
            .toArray(Column[]::new);

    static Lap run(BookFeed feed) {
        Processor book = Processor.of(RESULT, new SortedMapBook())
                .sortedMap("bids", KEY, VALUE)
                .sortedMap("asks", KEY, VALUE);
        return MillraceBook.run(feed, messages -> messages.process(book));
    }

    @Override
    public void onRow(Row message, KeyContext context) {
        SortedMapState bids = context.sortedMap("bids");
        SortedMapState asks = context.sortedMap("asks");
        SortedMapState side = message.textEquals(SIDE, "B") ? bids : asks;
        RowBuilder price = side.newKey().set(KEY_PRICE, message.unscaled(PRICE));
        if (message.get(SIZE) == 0) {
            side.remove(price);
        } else {
            side.put(price, side.newValue().set(VALUE_SIZE, message.get(SIZE)));
        }
        RowBuilder result = context.newResult();
        double bid = writeBest(bids.descending(), result, 0);
        double ask = writeBest(asks.entries(), result, 2);
        context.emit(result.set(
                (Float64Column) FIELDS[BookChecksum.IMBALANCE], bid + ask == 0 ? 0 : (bid - ask) / (bid + ask)));
    }

    private static long writeBest(MapState.Cursor levels, RowBuilder result, int firstField) {
        long total = 0;
        for (int field = firstField; field < BookChecksum.IMBALANCE && levels.next(); field += 4) {
            long size = levels.value().get(VALUE_SIZE);
            result.set((DecimalColumn) FIELDS[field], levels.key().unscaled(KEY_PRICE))
                    .set((Int64Column) FIELDS[field + 1], size);
            total += size;
        }
        return total;
    }
}
