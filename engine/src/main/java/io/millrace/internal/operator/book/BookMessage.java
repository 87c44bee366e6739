package io.millrace.internal.operator.book;

import io.millrace.extension.BookAction;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.book.BookRules.Field;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.row.ColumnType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A flyweight that reads the parts of one message of a batch. */
final class BookMessage {
    /** Holds the sort key of the price once {@link #readPrice} has returned true. */
    final long price;

    /** Holds the size once {@link #readSize} has returned true. A null is 0. */
    final Quantity size = new Quantity();

    private final int[] columns;
    private final Vector[] vectors;
    private final PriceFormat prices;
    private final boolean hasFloatSizes;
    private final Spellings<Boolean> sides;
    private final @Nullable Spellings<BookAction> actions;
    private int row;

    BookMessage(OperatorContext context, BookOperation book) {
        BookSchema schema = book.columns();
        columns = Arrays.stream(Field.values()).mapToInt(schema::index).toArray();
        vectors = new Vector[columns.length];
        prices = PriceFormat.of(schema.type(Field.PRICE));
        price = context.scratch(prices.bytes());
        hasFloatSizes = schema.type(Field.SIZE).equals(ColumnType.FLOAT64);
        sides = new Spellings<>(book.rules().sideSpellings(), schema.type(Field.SIDE));
        actions = schema.index(Field.ACTION) < 0
                ? null
                : new Spellings<>(book.rules().actionSpellings(), schema.type(Field.ACTION));
    }

    @SuppressWarnings("EnumOrdinal")
    private Vector vector(Field field) {
        return vectors[field.ordinal()];
    }

    void wrap(Batch batch) {
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] >= 0) {
                vectors[i] = batch.column(columns[i]);
            }
        }
    }

    void turnTo(int position) {
        row = position;
    }

    /** Whether it has a column for a field, and a value there. */
    boolean has(Field field) {
        Vector vector = vector(field);
        return vector != null && !vector.isNull(row);
    }

    /** Null if it cannot be read. Without a column of actions, each message sets a level. */
    @Nullable
    BookAction action() {
        return actions == null ? BookAction.MODIFY : actions.of(vector(Field.ACTION), row);
    }

    /** Null if the side cannot be read. */
    @Nullable
    Boolean isBid() {
        return sides.of(vector(Field.SIDE), row);
    }

    /** Returns whether the price is a finite number. */
    boolean readPrice() {
        return has(Field.PRICE) && prices.store(vector(Field.PRICE), row, price);
    }

    /** Returns whether the size is null, or a finite number that is not negative. */
    boolean readSize() {
        Vector sizes = vector(Field.SIZE);
        if (hasFloatSizes) {
            double value = Double.longBitsToDouble(sizes.words()[row]) + 0.0;
            size.set(0, Double.doubleToRawLongBits(value));
            return value >= 0 && Double.isFinite(value);
        }
        return size.set(sizes.high(row), sizes.words()[row]).high >= 0;
    }

    /** Writes an id that it has, as a stored row would have it. */
    void storeId(Field field, long address, int bytes) {
        vector(field).store(row, address, bytes);
    }
}
