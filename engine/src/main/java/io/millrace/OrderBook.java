package io.millrace;

import io.millrace.extension.BookAction;
import io.millrace.internal.operator.book.BookOperation;
import io.millrace.internal.operator.book.BookRules;
import io.millrace.internal.operator.book.BookRules.Field;
import io.millrace.internal.operator.book.BookSchema;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.row.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * How {@code KeyedFlow.book} builds an order book for each key from a flow of messages. Immutable: each setting returns a changed copy.
 *
 * <pre>{@code
 * messages.keyBy("symbol").book(OrderBook.byOrder("order_id").depth(5));
 * }</pre>
 *
 * <p>A result is a message, with the book as it stands after it: {@code bid_price}, {@code bid_size}, {@code ask_price} and {@code ask_size}; the same with
 * {@code _2} and so on for each deeper level; and {@code imbalance}, which is (bids - asks) / (bids + asks) of those sizes. A level that the book lacks is null.
 * Orders are never matched, so a crossed book is shown as it is.
 *
 * <p>Messages are applied as they arrive, whatever their times. They are read from the columns {@code action}, {@code side}, {@code price} and {@code size},
 * unless others are named. One that cannot be applied leaves the book as it was, and goes to {@link KeyedResults#late} with the reason.
 */
public final class OrderBook {
    private static final int MOST_DEPTH = 1000;

    private final BookRules rules;

    private OrderBook(BookRules rules) {
        this.rules = rules;
    }

    /**
     * For messages about single orders, as in Databento's MBO or Nasdaq's ITCH. An add needs a side, a price and a size, and replaces any order that has its
     * id. The others need only the id, and a modify keeps whatever it leaves null.
     *
     * @param orderId the column that tells a key's orders apart
     */
    public static OrderBook byOrder(String orderId) {
        return byLevel().with(Field.ORDER_ID, orderId);
    }

    /** For messages about price levels. If they have no column of actions, each sets the size of its level, and a size of 0 removes it. */
    public static OrderBook byLevel() {
        return new OrderBook(BookRules.BY_LEVEL);
    }

    /** Names the column that spells each message's {@link BookAction}. */
    public OrderBook action(String column) {
        return with(Field.ACTION, column);
    }

    /**
     * Names the column of sides. In any letter case, {@code B}, {@code bid}, {@code bids}, {@code buy} and true are the bid; and {@code A}, {@code S},
     * {@code O}, {@code ask}, {@code asks}, {@code sell}, {@code offer} and false are the ask.
     */
    public OrderBook side(String column) {
        return with(Field.SIDE, column);
    }

    /** Names the column of prices: an int64, a decimal or a float64. */
    public OrderBook price(String column) {
        return with(Field.PRICE, column);
    }

    /** Names the column of sizes: an int64 or a decimal, or a float64 if there are no actions. */
    public OrderBook size(String column) {
        return with(Field.SIZE, column);
    }

    /**
     * Names a column in which a modify may give its order a new id, as ITCH's replace does.
     *
     * @throws IllegalArgumentException if the book is by level
     */
    public OrderBook newOrderId(String column) {
        if (!rules.byOrder()) {
            throw new IllegalArgumentException(
                    "A book by level has no orders to give new ids. Leave that out, or build the book by order.");
        }
        return with(Field.NEW_ORDER_ID, column);
    }

    /** Adds spellings of an action, in any letter case, in place of what they usually mean. A numeric code is spelt as its digits. */
    public OrderBook spelling(BookAction action, String... spellings) {
        Map<String, BookAction> actions = new HashMap<>(rules.actions());
        for (String spelling : spellings) {
            actions.put(lowerCase(spelling), action);
        }
        return new OrderBook(new BookRules(
                rules.columns(),
                Map.copyOf(actions),
                rules.sides(),
                rules.depth(),
                rules.onlyChanges(),
                rules.inTimeOrder()));
    }

    /**
     * Sets the only spellings of the two sides, such as {@code 1} and {@code -1}.
     *
     * @throws IllegalArgumentException if they are the same
     */
    public OrderBook sides(String bid, String ask) {
        List<String> sides = List.of(lowerCase(bid), lowerCase(ask));
        if (sides.get(0).equals(sides.get(1))) {
            throw new IllegalArgumentException(
                    "The bid and the ask are both spelt '" + bid + "'. Give each its own spelling.");
        }
        return new OrderBook(new BookRules(
                rules.columns(), rules.actions(), sides, rules.depth(), rules.onlyChanges(), rules.inTimeOrder()));
    }

    /**
     * Sets how many levels of each side a result has, which are also those of the imbalance. The default is 1. The book keeps all levels.
     *
     * @throws IllegalArgumentException unless it is from 1 to 1,000
     */
    public OrderBook depth(int levels) {
        if (levels < 1 || levels > MOST_DEPTH) {
            throw new IllegalArgumentException(
                    "An order book cannot give " + levels + " levels. Give a depth from 1 to " + MOST_DEPTH + ".");
        }
        return new OrderBook(new BookRules(
                rules.columns(), rules.actions(), rules.sides(), levels, rules.onlyChanges(), rules.inTimeOrder()));
    }

    /** Gives only the messages that change a level within the depth. The others count as filtered. */
    public OrderBook onlyChanges() {
        return new OrderBook(new BookRules(
                rules.columns(), rules.actions(), rules.sides(), rules.depth(), true, rules.inTimeOrder()));
    }

    /**
     * Has messages wait for the watermark, and applies them by time and then arrival. One behind the watermark is then late, and the book goes on without it.
     * Use it only if messages do not come in the exchange's sequence.
     */
    public OrderBook inTimeOrder() {
        return new OrderBook(new BookRules(
                rules.columns(), rules.actions(), rules.sides(), rules.depth(), rules.onlyChanges(), true));
    }

    /**
     * The columns of the results, given those of the messages.
     *
     * @throws IllegalArgumentException if a column is missing or has a type that does not suit it, or if a message has a column that the book adds
     */
    public Schema resultSchema(Schema messages) {
        return new BookSchema(rules, messages).results();
    }

    private OrderBook with(Field field, String column) {
        Map<Field, String> columns = new HashMap<>(rules.columns());
        columns.put(field, column);
        return new OrderBook(new BookRules(
                Map.copyOf(columns),
                rules.actions(),
                rules.sides(),
                rules.depth(),
                rules.onlyChanges(),
                rules.inTimeOrder()));
    }

    /** Only ASCII letters have a case here, as they have where messages are read. */
    private static String lowerCase(String spelling) {
        if (spelling.isBlank()) {
            throw new IllegalArgumentException(
                    "An order book cannot take a blank spelling. Give the text or the code that its messages have.");
        }
        return Pattern.compile("[A-Z]+")
                .matcher(spelling.strip())
                .replaceAll(letters -> letters.group().toLowerCase(Locale.ROOT));
    }

    KeyedOperation bind(KeyedInput input) {
        return BookOperation.of(input, rules);
    }
}
