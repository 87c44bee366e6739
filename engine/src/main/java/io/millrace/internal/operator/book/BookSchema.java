package io.millrace.internal.operator.book;

import io.millrace.internal.operator.book.BookRules.Field;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Schema;
import java.util.List;

/** Checks that messages suit an order book, and gives the columns of its results. */
public final class BookSchema {
    private final BookRules rules;
    private final Schema messages;

    /** Refuses messages that lack a column, or have it in a type that the book cannot read. */
    public BookSchema(BookRules rules, Schema messages) {
        this.rules = rules;
        this.messages = messages;
        for (Field field : Field.values()) {
            String name = rules.column(field, messages);
            if (name != null && !messages.has(name)) {
                throw new IllegalArgumentException("The order book reads its " + field.word() + " from the column '"
                        + name + "', and its input has only " + messages + ". Name the column that holds it.");
            }
        }
        ColumnType price = type(Field.PRICE);
        ColumnType size = type(Field.SIZE);
        require(
                Field.PRICE,
                isExact(price) || price.equals(ColumnType.FLOAT64),
                "an int64, a float64 or a decimal with a fixed scale");
        require(
                Field.SIZE,
                isExact(size) || (size.equals(ColumnType.FLOAT64) && index(Field.ACTION) < 0),
                "an int64 or a decimal with a fixed scale, so that sizes add up exactly");
        checkSpelt(Field.SIDE, !rules.sides().isEmpty());
        if (index(Field.ACTION) >= 0) {
            checkSpelt(Field.ACTION, !rules.actions().isEmpty());
        }
        if (rules.byOrder()) {
            ColumnType id = type(Field.ORDER_ID);
            require(Field.ORDER_ID, isExact(id) || id.family() == Family.TEXT, "an int64, a decimal or text");
            require(
                    Field.NEW_ORDER_ID,
                    index(Field.NEW_ORDER_ID) < 0 || type(Field.NEW_ORDER_ID).equals(id),
                    "a " + id + ", as the order's id is");
        }
    }

    private static boolean isExact(ColumnType type) {
        return type.family() == Family.INT64 || (type.family() == Family.DECIMAL && !type.isFloating());
    }

    private void checkSpelt(Field field, boolean hasOwnSpellings) {
        ColumnType type = type(field);
        Family family = type.family();
        boolean isCode = isExact(type) && type.scale() == 0 && type.precision() <= ColumnType.MAX_NARROW_DIGITS;
        require(field, family == Family.TEXT || isCode || family == Family.BOOL, "text, an int64 or a bool");
        if (!hasOwnSpellings && (isCode || (family == Family.BOOL && field == Field.ACTION))) {
            throw new IllegalArgumentException(
                    "The order book cannot tell what the codes in '" + rules.column(field, messages)
                            + "' mean, since feeds differ in that. Give it the spelling of each " + field.word() + ".");
        }
    }

    private void require(Field field, boolean suits, String wanted) {
        if (!suits) {
            throw new IllegalArgumentException("The order book cannot read its " + field.word() + " from '"
                    + rules.column(field, messages) + "', which is " + type(field) + ". Convert it to " + wanted + ".");
        }
    }

    /** The index of a field's column, or -1 if there is none. */
    int index(Field field) {
        String name = rules.column(field, messages);
        return name == null ? -1 : messages.column(name).index();
    }

    ColumnType type(Field field) {
        return messages.columns().get(index(field)).type();
    }

    /** The type of a level's size, which is a sum. */
    ColumnType levelSize() {
        ColumnType size = type(Field.SIZE);
        return size.family() == Family.DECIMAL ? ColumnType.decimal(ColumnType.MAX_DIGITS, size.scale()) : size;
    }

    /** The message's columns; then for each level the bid's price and size, and the ask's; and then the imbalance. */
    public Schema results() {
        Schema.Builder all = Schema.builder().keepAll(messages);
        for (int level = 1; level <= rules.depth(); level++) {
            String suffix = level == 1 ? "" : "_" + level;
            for (String side : List.of("bid", "ask")) {
                add(all, side + "_price" + suffix, type(Field.PRICE));
                add(all, side + "_size" + suffix, levelSize());
            }
        }
        add(all, "imbalance", ColumnType.FLOAT64);
        return all.build();
    }

    private void add(Schema.Builder all, String name, ColumnType type) {
        if (messages.has(name)) {
            throw new IllegalArgumentException("The order book adds the column '" + name
                    + "', which its input has already. Rename that, or leave it out.");
        }
        all.column(name, type);
    }
}
