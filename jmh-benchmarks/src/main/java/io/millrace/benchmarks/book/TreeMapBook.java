package io.millrace.benchmarks.book;

import io.millrace.row.RowBatch;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The book that one would write by hand, on the heap. It is called in a plain loop, with no engine around it, and an order points straight at its level. */
final class TreeMapBook {
    private final TreeMap<Long, Level> bids = new TreeMap<>(Comparator.reverseOrder());
    private final TreeMap<Long, Level> asks = new TreeMap<>();
    private final Map<Long, Order> orders = new HashMap<>();

    private static final class Level {
        final long price;
        long size;

        Level(long price) {
            this.price = price;
        }
    }

    private static final class Order {
        final Level level;
        long size;

        Order(Level level) {
            this.level = level;
        }
    }

    static Lap run(BookFeed feed) {
        TreeMapBook[] books =
                Stream.generate(TreeMapBook::new).limit(BookFeed.SYMBOLS).toArray(TreeMapBook[]::new);
        BookChecksum results = new BookChecksum();
        long start = System.nanoTime();
        for (int from = 0; from < feed.count; from += RowBatch.MAX_COUNT) {
            runBatch(feed, books, from, results);
        }
        return new Lap(System.nanoTime() - start, results.value());
    }

    private static void runBatch(BookFeed feed, TreeMapBook[] books, int from, BookChecksum results) {
        int rows = Math.min(RowBatch.MAX_COUNT, feed.count - from);
        for (int row = 0; row < rows; row++) {
            TreeMapBook book = books[feed.symbols[from + row]];
            book.apply(feed, from + row);
            double bid = writeBest(book.bids, results.fields, 0, row);
            double ask = writeBest(book.asks, results.fields, 2, row);
            results.fields[BookChecksum.IMBALANCE][row] =
                    bid + ask == 0 ? 0 : Double.doubleToLongBits((bid - ask) / (bid + ask));
        }
        results.add(rows);
    }

    private void apply(BookFeed feed, int i) {
        TreeMap<Long, Level> side = feed.sides[i] == BookFeed.BID ? bids : asks;
        long size = feed.sizes[i];
        if (!feed.byOrder) {
            if (size == 0) {
                side.remove(feed.prices[i]);
            } else {
                side.computeIfAbsent(feed.prices[i], Level::new).size = size;
            }
        } else if (feed.actions[i] == BookFeed.ADD) {
            Order order = new Order(side.computeIfAbsent(feed.prices[i], Level::new));
            orders.put(feed.ids[i], order);
            resize(order, size);
        } else {
            Order order = Objects.requireNonNull(orders.get(feed.ids[i]));
            resize(order, feed.actions[i] == BookFeed.MODIFY ? size : order.size - size);
            if (order.size == 0) {
                orders.remove(feed.ids[i]);
            }
            if (order.level.size == 0) {
                side.remove(order.level.price);
            }
        }
    }

    private static void resize(Order order, long size) {
        order.level.size += size - order.size;
        order.size = size;
    }

    private static long writeBest(Map<Long, Level> side, long[][] fields, int firstField, int row) {
        Iterator<Level> levels = side.values().iterator();
        long total = 0;
        for (int field = firstField; field < BookChecksum.IMBALANCE; field += 4) {
            Level level = levels.hasNext() ? levels.next() : null;
            fields[field][row] = level == null ? 0 : level.price;
            fields[field + 1][row] = level == null ? 0 : level.size;
            total += fields[field + 1][row];
        }
        return total;
    }
}
