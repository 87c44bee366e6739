package io.millrace.internal.operator.book;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.row.Kind;
import java.util.stream.IntStream;

/** The results of an order book. Each gets the book's columns at once, and the message's later, many rows at a time. */
final class BookResults extends DeferredResults {
    /** A level's columns are the bid's price and size, and the ask's. */
    private static final int LEVEL_COLUMNS = 4;

    /** Selects the messages whose columns have not been copied yet. */
    private final Batch messages;

    private final int[] positions;
    private final Vector[] bidPrices;
    private final Vector[] bidSizes;
    private final Vector[] askPrices;
    private final Vector[] askSizes;
    private final Vector imbalance;

    BookResults(OperatorContext context, BookOperation book) {
        super(context);
        messages = Batch.view(book.input().schema());
        positions = new int[context.capacity()];
        int depth = book.rules().depth();
        bidPrices = columns(0, depth);
        bidSizes = columns(1, depth);
        askPrices = columns(2, depth);
        askSizes = columns(3, depth);
        imbalance = out.batch().column(out.batch().columnCount() - 1);
    }

    private Vector[] columns(int place, int depth) {
        return IntStream.range(0, depth)
                .mapToObj(level -> out.batch().column(messages.columnCount() + level * LEVEL_COLUMNS + place))
                .toArray(Vector[]::new);
    }

    /** Moves to a batch of messages, once all results are complete. It decodes the columns, so that copying them cannot fail. */
    void wrap(Batch batch) {
        for (int i = 0; i < batch.columnCount(); i++) {
            messages.useColumn(i, batch.column(i));
        }
    }

    void add(int message, long time, Book book) {
        int position = reserve();
        positions[position - from] = message;
        double bids = book.bids.writeBest(bidPrices, bidSizes, position);
        double asks = book.asks.writeBest(askPrices, askSizes, position);
        if (bids + asks == 0) {
            imbalance.setNull(position);
        } else {
            imbalance.set(position, Double.doubleToLongBits((bids - asks) / (bids + asks)));
        }
        out.emit(time, Kind.RESULT);
    }

    @Override
    protected void fill() {
        messages.select(positions, to - from);
        out.batch().copyRows(from, messages, 0, to - from);
    }
}
