package io.millrace.internal.operator.book;

import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.book.BookRules.Field;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.sorted.SortedTree;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.row.ColumnType;

/**
 * One side of the current key's book. The best level is the last in its tree, so that the changes near it, which are the most, move few others.
 *
 * <pre>
 * | sort key of the price | size |
 * </pre>
 */
final class Levels {
    final SortedTree tree;

    /** The size of the level that was last {@linkplain #find found}, or 0. */
    final Quantity size = new Quantity();

    /** Set when one of the levels that results show has changed, if the operator gives only changes. The operator clears it. */
    boolean changed;

    private final PriceFormat prices;
    private final long flip;
    private final int sizeOffset;
    private final int levelBytes;
    private final boolean wideSizes;
    private final boolean floatSizes;

    /** Whether a price is an integer of one word and a size is exact, as they mostly are. */
    private final boolean areIntegers;

    private final int watchedDepth;
    private final long key;
    private final Quantity sum = new Quantity();
    private boolean found;

    Levels(
            OperatorContext context,
            BookOperation book,
            KeyExtractor extractor,
            SlotTable heads,
            int headerOffset,
            boolean areBids) {
        prices = PriceFormat.of(book.columns().type(Field.PRICE));
        flip = areBids ? 0 : -1;
        wideSizes = book.columns().levelSize().family() == ColumnType.Family.DECIMAL;
        floatSizes = book.columns().levelSize().equals(ColumnType.FLOAT64);
        watchedDepth = book.rules().onlyChanges() ? book.rules().depth() : 0;
        areIntegers = !prices.isWide() && !prices.isFloat() && !floatSizes;
        sizeOffset = prices.bytes();
        levelBytes = sizeOffset + (wideSizes ? 2 : 1) * Long.BYTES;
        key = context.scratch(sizeOffset);
        tree = new SortedTree(
                context, extractor, areBids ? "bids" : "asks", heads, headerOffset, sizeOffset, levelBytes);
    }

    /** Moves to the level of a price's sort key, and returns whether there is one. */
    boolean find(long price) {
        prices.copy(price, flip, key);
        found = tree.seek(key);
        if (found) {
            size.load(tree.entry() + sizeOffset, wideSizes);
        } else {
            size.set(0, 0);
        }
        return found;
    }

    /** Sets the size at the price that was just looked for. A size that is not positive removes its level. */
    void set(Quantity newSize) {
        if (newSize.isPositive() ? newSize.low == size.low && newSize.high == size.high : !found) {
            return;
        }
        if (newSize.isPositive()) {
            newSize.store((found ? tree.change() : tree.insert(key)) + sizeOffset, wideSizes);
        } else {
            tree.remove();
        }
        if (watchedDepth > 0 && !changed) {
            changed = isShown();
        }
    }

    /** Adds to the size at a price, unless the sum would not fit its column, and returns whether it did. */
    boolean add(long price, Quantity more) {
        find(price);
        if (sum.set(size).add(more).fits(wideSizes) || more.high < 0) {
            set(sum);
            return true;
        }
        return false;
    }

    /** Whether fewer levels than the depth are better than the price that was last looked for. */
    private boolean isShown() {
        int better = 0;
        for (boolean more = tree.start(false);
                more && better < watchedDepth && tree.compare(tree.entry(), key) > 0;
                more = tree.step(false)) {
            better++;
        }
        return better < watchedDepth;
    }

    void clear() {
        changed |= tree.size() > 0;
        tree.clear();
    }

    /** Sets a row of some columns to the best levels, or to null where there are too few, and returns the sum of their unscaled sizes. */
    double writeBest(Vector[] priceColumns, Vector[] sizeColumns, int row) {
        int depth = priceColumns.length;
        int written = 0;
        double total = 0;
        for (boolean more = tree.start(false); more; more = written < depth && tree.stepBeforeAdjacent()) {
            int end = Math.min(depth, written + 1 + tree.adjacentBefore());
            total = areIntegers
                    ? writeIntegers(priceColumns, sizeColumns, row, written, end, total)
                    : writeAny(priceColumns, sizeColumns, row, written, end, total);
            written = end;
        }
        for (; written < depth; written++) {
            priceColumns[written].setNull(row);
            sizeColumns[written].setNull(row);
        }
        return total;
    }

    /** Sets a range of the columns from the current level and those before it, and adds their sizes to a total. */
    private double writeAny(Vector[] priceColumns, Vector[] sizeColumns, int row, int from, int to, double soFar) {
        double total = soFar;
        long level = tree.entry();
        for (int i = from; i < to; i++, level -= levelBytes) {
            total += write(level, priceColumns[i], sizeColumns[i], row);
        }
        return total;
    }

    /** Likewise, with fewer tests of types in the loop. */
    private double writeIntegers(Vector[] priceColumns, Vector[] sizeColumns, int row, int from, int to, double soFar) {
        double total = soFar;
        long level = tree.entry();
        long complement = flip;
        boolean wide = wideSizes;
        int i = from;
        do {
            long low = Memory.getLong(level + Long.BYTES);
            long high = wide ? Memory.getLong(level + 2 * Long.BYTES) : 0;
            priceColumns[i].set(row, Memory.getLong(level) ^ complement);
            sizeColumns[i].set(row, low);
            if (wide) {
                sizeColumns[i].highs()[row] = high;
            }
            total += Quantity.toDouble(high, low);
            level -= levelBytes;
        } while (++i != to);
        return total;
    }

    /** Sets a row of two columns to a level, and returns its unscaled size. */
    double write(long level, Vector priceColumn, Vector sizeColumn, int row) {
        prices.load(level, flip, priceColumn, row);
        long low = Memory.getLong(level + sizeOffset);
        long high = wideSizes ? Memory.getLong(level + sizeOffset + Long.BYTES) : 0;
        sizeColumn.setDecimal(row, high, low);
        return floatSizes ? Double.longBitsToDouble(low) : Quantity.toDouble(high, low);
    }
}
