package io.millrace;

import static io.millrace.Aggregates.count;
import static io.millrace.Aggregates.sum;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;

import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** A job with every kind of operator and setting that a checkpoint knows of. Stored runs are of this job, so it must not change. */
final class EveryOperatorJob {
    private static final Schema TRADE = Schema.builder()
            .timestamp("time")
            .text("symbol", 8)
            .int64("size")
            .decimal("price $1 {x}", 9, 2)
            .bool("gone")
            .build();
    private static final Schema COUNT = Schema.builder().int64("n").build();
    private static final String PRICE = "price $1 {x}";

    private final Pipeline pipeline = Pipeline.create();
    private final Source trades =
            pipeline.source("trades", TRADE, EventTime.of("time").outOfOrder(Duration.ZERO));
    private final List<String> results = new ArrayList<>();
    private int sinks;

    EveryOperatorJob() {
        Source quotes = pipeline.source(
                "quotes",
                TRADE,
                EventTime.of("time").outOfOrder(ofNanos(1500)).idle(ofHours(2)).maxAhead(ofDays(2)));
        trades.rejectsTo(
                "rejects",
                reject -> {},
                quotes,
                pipeline.source("clocked", COUNT, EventTime.ingest()),
                pipeline.source("unchecked", TRADE, EventTime.of("time").maxAhead(ofDays(400 * 365))));
        KeyedFlow keyed = trades.filter(row -> true).keyBy("symbol");
        Ttl ttl = Ttl.ofEventTime(ofSeconds(90));
        addWindows(keyed, ttl);
        keep(trades.union(quotes).keyBy("symbol", "size").deduplicate(ofNanos(7000)));
        keep(keyed.join(quotes.keyBy("symbol"), Join.asOf()).side("late_right"));
        keep(keyed.join(
                quotes.keyBy("symbol").ttl(ttl), Join.asOf().strictlyBefore().tolerance(ofSeconds(5))));
        keep(keyed.join(quotes.keyBy("symbol"), Join.table().deletedWhen("gone")));
        keep(keyed.join(
                quotes.keyBy("symbol"),
                Join.interval(ofSeconds(-1), Duration.ZERO).leftOuter()));
        keep(keyed.ttl(ttl)
                .rolling(
                        Rolling.lag(PRICE, 2),
                        Rolling.ema(PRICE, 0.1),
                        Rolling.overRows(3, sum("size")).as("a"),
                        Rolling.overTime(ofMinutes(1), count()).as("b"),
                        Rolling.overAllRows(count()).as("c"),
                        Rolling.overAllTime(count()).as("d")));
        keep(keyed.match(RowPattern.begin("a", (row, earlier) -> true)
                .times(0, 2)
                .followedBy("b", (row, earlier) -> true)
                .oneOrMore()
                .next("c", (row, earlier) -> true)
                .within(ofMinutes(1))
                .overlapping()));
        Processor function = Processor.of(COUNT, (row, context) -> {});
        keep(keyed.process(function));
        keep(keyed.process(function.value("v", COUNT, Ttl.ofProcessingTime(ofHours(1)))
                .list("l", TRADE)
                .map("m", COUNT, TRADE)
                .side("y", COUNT)
                .side("x", TRADE)
                .inTimeOrder()));
    }

    private void addWindows(KeyedFlow keyed, Ttl ttl) {
        WindowResults bars = keyed.window(Windows.tumbling(ofMinutes(1)))
                .aggregate(
                        sum("size"),
                        Aggregates.vwap(PRICE, "size"),
                        Aggregates.countDistinct("size"),
                        Aggregates.quantile(PRICE, 0.99),
                        count().where(row -> true));
        keep(bars.top(3, "sum_size"));
        keep(bars.keyBy("count")
                .top(
                        1,
                        List.of(SortKey.ascending("sum_size").nullsFirst(), SortKey.descending("count")),
                        List.of("symbol"),
                        "place"));
        keep(bars.late());
        for (WindowedFlow windows : List.of(
                keyed.window(Windows.tumbling(ofHours(1)).offset(ofMinutes(-30)).zone(ZoneId.of("Asia/Tokyo")))
                        .fill(),
                keyed.window(Windows.sliding(ofMinutes(2), ofMinutes(1)))
                        .allowedLateness(ofMillis(250))
                        .early(Trigger.everyRows(5)),
                keyed.window(Windows.tumbling(ofDays(1)).onProcessingTime()).early(Trigger.every(ofHours(1))),
                keyed.window(Windows.session(ofSeconds(30))),
                keyed.window(Windows.count(4)),
                keyed.window(Windows.turnover(PRICE, "size", new BigDecimal("1000.50"))),
                keyed.ttl(ttl).window(Windows.global()),
                trades.window(Windows.global()))) {
            keep(windows.aggregate(sum("size")));
        }
    }

    private void keep(Flow flow) {
        String sink = "out-" + ++sinks;
        flow.to(sink, row -> results.add(sink + " " + row));
    }

    /** Leaves three rows in the state of a checkpoint and of the savepoint {@code noon}. */
    void record(Path dir) {
        try (Engine engine = builder().directory(dir).journalFileBytes(100_000).start()) {
            RowWriter writer = engine.lane(trades, "feed").writer();
            for (int i = 1; i <= 3; i++) {
                writer.set(TRADE.timestamp("time"), i)
                        .set(TRADE.text("symbol"), "A")
                        .set(TRADE.int64("size"), i)
                        .set(TRADE.decimal(PRICE), BigDecimal.TEN)
                        .set(TRADE.bool("gone"), false)
                        .append();
            }
            writer.flush();
            engine.savepoint("noon");
        }
    }

    Pipeline pipeline() {
        return pipeline;
    }

    EngineBuilder builder() {
        return Engine.builder(pipeline).workers(0).clock(() -> 1000).checkpointEvery(Duration.ZERO);
    }

    /** Ends the input of a recorded run, and gives the results that this causes. */
    List<String> finish(Path dir) {
        return finish(builder().directory(dir));
    }

    List<String> finish(EngineBuilder builder) {
        try (Engine engine = builder.start()) {
            engine.finish();
        }
        return results;
    }
}
