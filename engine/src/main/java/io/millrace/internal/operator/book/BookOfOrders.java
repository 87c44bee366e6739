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
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import org.jspecify.annotations.Nullable;

/**
 * An order book whose messages name orders. It keeps them in a tree by id, which is denser than a slot for each and can be cleared with the book.
 *
 * <pre>
 * order: | id | sort key of the price | size | 1 for a bid |
 * </pre>
 */
final class BookOfOrders extends Book {
    private final SortedTree orders;
    private final PriceFormat prices;
    private final boolean wideSizes;
    private final int idBytes;
    private final int sizeOffset;
    private final int sideOffset;
    private final long id;
    private final long newId;
    private final Quantity oldSize = new Quantity();
    private final Quantity difference = new Quantity();

    BookOfOrders(OperatorContext context, BookOperation book, KeyExtractor extractor) {
        super(context, book, extractor);
        RowLayout layout = book.input().node().layout();
        prices = PriceFormat.of(columns.type(Field.PRICE));
        int sizeBytes = layout.field(columns.index(Field.SIZE)).bytes();
        wideSizes = sizeBytes > Long.BYTES;
        idBytes = layout.field(columns.index(Field.ORDER_ID)).bytes();
        sizeOffset = idBytes + prices.bytes();
        sideOffset = sizeOffset + sizeBytes;
        id = context.scratch(idBytes);
        newId = context.scratch(idBytes);
        orders = new SortedTree(
                context, extractor, "orders", heads, 2 * SortedTree.HEADER_BYTES, idBytes, sideOffset + Long.BYTES);
    }

    @Override
    void wrap(long head) {
        super.wrap(head);
        orders.wrap(head);
    }

    @Override
    void clear() {
        super.clear();
        orders.clear();
    }

    @Override
    @Nullable
    Fault change(BookAction action, BookMessage message) {
        if (!message.has(Field.ORDER_ID)) {
            return Fault.UNKNOWN_ID;
        }
        message.storeId(Field.ORDER_ID, id, idBytes);
        boolean isKnown = orders.seek(id);
        if (action == BookAction.ADD) {
            return add(message, isKnown);
        }
        if (!isKnown) {
            return Fault.UNKNOWN_ID;
        }
        if (action == BookAction.MODIFY) {
            return modify(message);
        }
        oldSize.load(orders.entry() + sizeOffset, wideSizes);
        if (action == BookAction.CANCEL
                && !message.size.isZero()
                && difference.set(oldSize).subtract(message.size).isPositive()) {
            difference.store(orders.change() + sizeOffset, wideSizes);
            takeFromLevel(message.size);
        } else {
            takeFromLevel(oldSize);
            orders.remove();
        }
        return null;
    }

    private @Nullable Fault add(BookMessage message, boolean isKnown) {
        Boolean isBid = message.isBid();
        if (isBid == null) {
            return Fault.UNKNOWN_SIDE;
        }
        if (!message.readPrice()) {
            return Fault.BAD_PRICE;
        }
        return message.has(Field.SIZE) ? put(message, isBid, isKnown, id) : Fault.BAD_SIZE;
    }

    /** What the message leaves out stays as it was. */
    private @Nullable Fault modify(BookMessage message) {
        long order = orders.entry();
        if (!message.has(Field.PRICE)) {
            prices.copy(order + idBytes, 0, message.price);
        } else if (!message.readPrice()) {
            return Fault.BAD_PRICE;
        }
        if (!message.has(Field.SIZE)) {
            message.size.load(order + sizeOffset, wideSizes);
        }
        Boolean isBid = message.isBid();
        boolean isRenamed = message.has(Field.NEW_ORDER_ID);
        if (isRenamed) {
            message.storeId(Field.NEW_ORDER_ID, newId, idBytes);
        }
        return put(message, isBid == null ? isBid(order) : isBid, true, isRenamed ? newId : id);
    }

    /** Stores the message's order under an id, in place of the one that was just looked for. */
    private @Nullable Fault put(BookMessage message, boolean isBid, boolean isKnown, long storedId) {
        boolean staysAtLevel = isKnown
                && isBid(orders.entry()) == isBid
                && Memory.equalWords(orders.entry() + idBytes, message.price, prices.bytes());
        difference.set(message.size);
        if (isKnown) {
            oldSize.load(orders.entry() + sizeOffset, wideSizes);
        }
        // This is the only step that can be refused, so it comes first.
        if (!side(isBid).add(message.price, staysAtLevel ? difference.subtract(oldSize) : difference)) {
            return Fault.BAD_SIZE;
        }
        if (isKnown && !staysAtLevel) {
            takeFromLevel(oldSize);
        }
        boolean replaces = isKnown;
        if (storedId != id) {
            orders.remove();
            replaces = orders.seek(storedId);
            if (replaces) {
                takeFromLevel(oldSize.load(orders.entry() + sizeOffset, wideSizes));
            }
        }
        if (!message.size.isZero()) {
            long order = replaces ? orders.change() : orders.insert(storedId);
            prices.copy(message.price, 0, order + idBytes);
            message.size.store(order + sizeOffset, wideSizes);
            Memory.putLong(order + sideOffset, isBid ? 1 : 0);
        } else if (replaces) {
            orders.remove();
        }
        return null;
    }

    /** Takes a size from the level of the current order. */
    private void takeFromLevel(Quantity size) {
        long order = orders.entry();
        side(isBid(order)).add(order + idBytes, difference.set(size).negate());
    }

    private boolean isBid(long order) {
        return Memory.getLong(order + sideOffset) != 0;
    }

    /** Shows the orders after the levels. */
    @Override
    void inspect(StateInspector.Findings findings) {
        super.inspect(findings);
        Schema schema = Schema.builder()
                .column("order_id", columns.type(Field.ORDER_ID))
                .column("price", columns.type(Field.PRICE))
                .column("size", columns.type(Field.SIZE))
                .build();
        Batch shown = new Batch(schema, 1, new Timeline(1));
        Row row = new BatchRow(new RowLayout(schema)).wrap(shown, 0);
        for (boolean more = orders.start(true); more; more = orders.step(true)) {
            long order = orders.entry();
            shown.clearColumns();
            shown.column(0).load(0, order, idBytes);
            prices.load(order + idBytes, 0, shown.column(1), 0);
            shown.column(2).load(0, order + sizeOffset, sideOffset - sizeOffset);
            findings.add(isBid(order) ? "bid order" : "ask order", row);
        }
    }
}
