package io.millrace.benchmarks.book;

import io.millrace.ColumnArrays;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.KeyedFlow;
import io.millrace.OrderBook;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.Symbol;
import io.millrace.extension.Sink;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A whole engine with no journal, from writer to sink, on the calling thread. */
final class MillraceBook {
    static final Schema LEVEL_MESSAGE = Schema.builder()
            .timestamp("time")
            .text("symbol", 8)
            .text("side", 1)
            .decimal("price", 18, 4)
            .int64("size")
            .build();

    private static final Schema ORDER_MESSAGE = Schema.builder()
            .keepAll(LEVEL_MESSAGE)
            .text("action", 1)
            .int64("order_id")
            .build();

    private MillraceBook() {}

    static Lap run(BookFeed feed) {
        OrderBook book = (feed.byOrder ? OrderBook.byOrder("order_id") : OrderBook.byLevel()).depth(BookFeed.DEPTH);
        return run(feed, messages -> messages.book(book));
    }

    /** Runs an operator whose last columns are those of a book. */
    static Lap run(BookFeed feed, Function<KeyedFlow, Flow> operator) {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("messages", feed.byOrder ? ORDER_MESSAGE : LEVEL_MESSAGE, EventTime.of("time"));
        BookChecksum results = new BookChecksum();
        Flow books = operator.apply(source.keyBy("symbol"));
        books.toBatches("books", sink(books.schema(), results));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            ColumnArrays arrays = arrays(feed, source.schema(), engine);
            long start = System.nanoTime();
            writer.append(arrays, 0, feed.count);
            writer.flush();
            engine.drain();
            return new Lap(System.nanoTime() - start, results.value());
        }
    }

    private static ColumnArrays arrays(BookFeed feed, Schema schema, Engine engine) {
        Symbol[] names = IntStream.range(0, BookFeed.SYMBOLS)
                .mapToObj(i -> engine.symbol("S" + i))
                .toArray(Symbol[]::new);
        ColumnArrays arrays = ColumnArrays.of(schema)
                .set(schema.timestamp("time"), feed.times)
                .set(schema.text("symbol"), names, feed.symbols)
                .set(schema.text("side"), new Symbol[] {engine.symbol("B"), engine.symbol("A")}, feed.sides)
                .set(schema.decimal("price"), feed.prices)
                .set(schema.int64("size"), feed.sizes);
        if (feed.byOrder) {
            Symbol[] actions = {engine.symbol("A"), engine.symbol("M"), engine.symbol("C")};
            arrays.set(schema.text("action"), actions, feed.actions).set(schema.int64("order_id"), feed.ids);
        }
        return arrays;
    }

    private static Sink<RowBatch> sink(Schema schema, BookChecksum results) {
        List<Column> columns = schema.columns();
        int first = columns.size() - results.fields.length;
        double[] imbalances = new double[RowBatch.MAX_COUNT];
        return batch -> {
            for (int field = 0; field < BookChecksum.IMBALANCE; field += 2) {
                batch.unscaled((DecimalColumn) columns.get(first + field), results.fields[field]);
                batch.get((Int64Column) columns.get(first + field + 1), results.fields[field + 1]);
            }
            batch.get((Float64Column) columns.get(first + BookChecksum.IMBALANCE), imbalances);
            int rows = batch.count();
            for (int row = 0; row < rows; row++) {
                results.fields[BookChecksum.IMBALANCE][row] = Double.doubleToLongBits(imbalances[row]);
            }
            results.add(rows);
        };
    }
}
