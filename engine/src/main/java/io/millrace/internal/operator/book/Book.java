package io.millrace.internal.operator.book;

import io.millrace.extension.BookAction;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.book.BookRules.Field;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.sorted.SortedTree;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A flyweight for one key's order book, which hangs from a <em>head</em> slot. It applies messages by level; {@link BookOfOrders} applies them by order.
 *
 * <pre>
 * head: | tree of bids | tree of asks | tree of orders, in a book by order |
 * </pre>
 */
class Book {
    final SlotTable heads;
    final Levels bids;
    final Levels asks;
    final BookSchema columns;

    Book(OperatorContext context, BookOperation book, KeyExtractor extractor) {
        columns = book.columns();
        heads = context.table(
                "books", extractor, (book.rules().byOrder() ? 3 : 2) * SortedTree.HEADER_BYTES, List.of());
        bids = new Levels(context, book, extractor, heads, 0, true);
        asks = new Levels(context, book, extractor, heads, SortedTree.HEADER_BYTES, false);
    }

    void wrap(long head) {
        bids.tree.wrap(head);
        asks.tree.wrap(head);
    }

    final boolean isEmpty() {
        return bids.tree.size() == 0 && asks.tree.size() == 0;
    }

    final Levels side(boolean isBid) {
        return isBid ? bids : asks;
    }

    void clear() {
        bids.clear();
        asks.clear();
    }

    /** Applies a message, or else returns what is wrong with it. */
    final @Nullable Fault apply(BookMessage message) {
        BookAction action = message.action();
        if (action == null) {
            return Fault.UNKNOWN_ACTION;
        }
        if (action == BookAction.CLEAR) {
            clear();
        } else if (action != BookAction.NONE) {
            return action == BookAction.DELETE || message.readSize() ? change(action, message) : Fault.BAD_SIZE;
        }
        return null;
    }

    /** Applies an add, a modify, a cancel or a delete. The size of all but a delete has been read. */
    @Nullable
    Fault change(BookAction action, BookMessage message) {
        Boolean isBid = message.isBid();
        if (isBid == null) {
            return Fault.UNKNOWN_SIDE;
        }
        if (!message.readPrice()) {
            return Fault.BAD_PRICE;
        }
        Levels levels = side(isBid);
        Quantity size = message.size;
        if ((action == BookAction.ADD || action == BookAction.MODIFY) && !message.has(Field.SIZE)) {
            return Fault.BAD_SIZE;
        }
        if (action == BookAction.ADD) {
            return levels.add(message.price, size) ? null : Fault.BAD_SIZE;
        }
        if (!levels.find(message.price) && action == BookAction.CANCEL) {
            return Fault.UNKNOWN_LEVEL;
        }
        if (action == BookAction.DELETE) {
            size.set(0, 0);
        } else if (action == BookAction.CANCEL && !size.isZero()) {
            size.negate().add(levels.size);
        }
        levels.set(size);
        return null;
    }

    /** Shows a query every level, from the best. */
    void inspect(StateInspector.Findings findings) {
        Schema schema = Schema.builder()
                .column("price", columns.type(Field.PRICE))
                .column("size", columns.levelSize())
                .build();
        Batch level = new Batch(schema, 1, new Timeline(1));
        Row row = new BatchRow(new RowLayout(schema)).wrap(level, 0);
        for (Levels side : List.of(bids, asks)) {
            for (boolean more = side.tree.start(false); more; more = side.tree.step(false)) {
                side.write(side.tree.entry(), level.column(0), level.column(1), 0);
                findings.add(side.equals(bids) ? "bid" : "ask", row);
            }
        }
    }
}
