package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.BookModel.Message;
import io.millrace.internal.row.RowValues;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded feeds, with faults of every kind, against {@link BookModel}. */
@ExtendWith(NoLeaks.class)
class OrderBookModelTest {
    private static final int MESSAGES = 300;
    private static final long BOUND = 6;
    private static final long TTL = 14;

    /** Ids of wide text make a deep tree of few orders, and wide numbers give a side of 64 levels two leaves. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            order | decimal(18,2)  | int64          | int64     |  3 |   8 |
            order | decimal(38,20) | decimal(38,20) | text(240) |  2 |  12 | changes
            order | float64        | decimal(9,1)   | text(8)   |  2 |   6 | time ttl
            level | int64          | int64          | int64     |  2 |   5 | changes ttl
            level | decimal(38,20) | decimal(38,20) | int64     | 70 | 999 | deep
            """)
    void aBookAgreesWithTheModel(String by, String price, String size, String id, int depth, int prices, String given) {
        String options = String.valueOf(given);
        boolean byOrder = by.equals("order");
        Schema schema = Schema.builder()
                .timestamp("time")
                .text("key", 8)
                .text("action", 1)
                .text("side", 1)
                .column("price", ColumnType.parse(price))
                .column("size", ColumnType.parse(size))
                .column("id", ColumnType.parse(id))
                .column("new_id", ColumnType.parse(id))
                .build();
        Harness harness = Harness.of(job -> {
            OrderBook book =
                    (byOrder ? OrderBook.byOrder("id").newOrderId("new_id") : OrderBook.byLevel()).depth(depth);
            book = options.contains("changes") ? book.onlyChanges() : book;
            KeyedFlow keys = job.source("p", schema, Ticks.time(BOUND)).keyBy("key");
            KeyedResults books = (options.contains("ttl") ? keys.ttl(Ttl.ofEventTime(ofMillis(TTL))) : keys)
                    .book(options.contains("time") ? book.inTimeOrder() : book);
            job.collect("books", books);
            job.collect("aside", books.late());
        });
        List<Message> feed = feed(new Random(prices), prices, options.contains("deep"));
        feed.forEach(message -> harness.row("p", writer -> fill(writer, message)));
        BookModel model = new BookModel(byOrder, depth, options.contains("changes"));
        expect(model, feed, options.contains("time"), options.contains("ttl"));

        Harness.Result result = harness.run();

        assertThat(result.of("books").stream().map(BookModel::normal))
                .hasSizeGreaterThan(MESSAGES / 10)
                .containsExactlyElementsOf(model.results);
        assertThat(result.of("aside").stream().map(BookModel::normal))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(model.setAside);
        assertThat(result.stats().late()).isEqualTo(model.setAside.size());
        assertThat(result.stats().filtered()).isEqualTo(MESSAGES - model.setAside.size() - model.results.size());
    }

    private static List<Message> feed(Random random, int prices, boolean deep) {
        List<Message> feed = new ArrayList<>();
        for (int i = 0; i < MESSAGES; i++) {
            String action = i == 280 ? "R" : pick(random, deep ? "AAAAMMMMMMCD" : "AAAAAAAMMMMCCCDT?");
            feed.add(new Message(
                    2L * i - (random.nextInt(5) == 0 ? random.nextInt(12) : 0),
                    pick(random, deep ? "a" : "aaaabc"),
                    orNull(random, action),
                    orNull(random, pick(random, "BBBBBBBAAAAAAAN")),
                    orNull(random, BigDecimal.valueOf(random.nextInt(prices) - 2)),
                    orNull(random, BigDecimal.valueOf(random.nextInt(20) - 1)),
                    orNull(random, (long) random.nextInt(40)),
                    random.nextInt(4) == 0 ? Long.valueOf(random.nextInt(40)) : null));
        }
        return feed;
    }

    private static String pick(Random random, String letters) {
        return String.valueOf(letters.charAt(random.nextInt(letters.length())));
    }

    private static <T> T orNull(Random random, T value) {
        return random.nextInt(25) == 0 ? null : value;
    }

    private static void fill(RowWriter writer, Message message) {
        List<Object> values = Arrays.asList(
                message.millis() * Ticks.MILLI,
                message.key(),
                message.action(),
                message.side(),
                message.price(),
                message.size(),
                message.id(),
                message.newId());
        for (Column column : writer.schema().columns()) {
            if (values.get(column.index()) != null) {
                RowValues.set(writer, column, values.get(column.index()));
            }
        }
    }

    private static void expect(BookModel model, List<Message> feed, boolean inTimeOrder, boolean expires) {
        record Timed(Message message, long now) {}
        List<Timed> taken = new ArrayList<>();
        long watermark = Long.MIN_VALUE;
        for (Message message : feed) {
            if (inTimeOrder && message.millis() < watermark) {
                model.setAside.add(message.line() + ",late");
            } else {
                taken.add(new Timed(message, Math.max(message.millis(), watermark)));
            }
            watermark = Math.max(watermark, message.millis() - BOUND);
        }
        if (inTimeOrder) {
            taken.sort(Comparator.comparingLong(Timed::now));
        }
        Map<String, Long> expiries = new HashMap<>();
        for (Timed each : taken) {
            if (expires && expiries.getOrDefault(each.message.key(), Long.MAX_VALUE) <= each.now) {
                model.forget(each.message.key());
            }
            expiries.merge(each.message.key(), each.now + TTL, Math::max);
            model.take(each.message);
        }
    }
}
