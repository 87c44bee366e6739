package io.millrace.differential;

import static io.millrace.Aggregates.count;
import static io.millrace.Aggregates.countDistinct;
import static io.millrace.Aggregates.sum;
import static java.time.Duration.ofMillis;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Join;
import io.millrace.KeyedFlow;
import io.millrace.KeyedResults;
import io.millrace.Pipeline;
import io.millrace.Processor;
import io.millrace.Rolling;
import io.millrace.RowPattern;
import io.millrace.SortKey;
import io.millrace.Source;
import io.millrace.Trigger;
import io.millrace.Ttl;
import io.millrace.Window;
import io.millrace.WindowResults;
import io.millrace.Windows;
import io.millrace.row.BoolColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.util.List;

/**
 * One job with every kind of operator, and every setting that changes what an operator stores. Stored directories hold
 * its state, so neither it nor the functions that it uses may change.
 */
final class EveryOperatorJob {
    static final Schema TRADE = Schema.builder()
            .timestamp("time")
            .text("symbol", 12)
            .int64("account")
            .int64("size")
            .decimal("price", 18, 2)
            .decimal("wide", 30, 4)
            .float64("ratio")
            .bool("buy")
            .text("note", 24)
            .build();
    static final Schema QUOTE = Schema.builder()
            .timestamp("time")
            .text("symbol", 16)
            .decimal("bid", 9, 2)
            .bool("gone")
            .build();

    private static final BoolColumn BUY = TRADE.bool("buy");
    private static final Int64Column SIZE = TRADE.int64("size");

    final Pipeline pipeline = Pipeline.create();
    final Source trades = pipeline.source(
            "trades",
            TRADE,
            EventTime.of("time").outOfOrder(ofMillis(150)).idle(ofMillis(200)).maxAhead(ofMillis(5000)));
    final Source quotes = pipeline.source("quotes", QUOTE, EventTime.of("time").outOfOrder(ofMillis(30)));
    final Source signals = pipeline.source("signals", QUOTE, EventTime.ingest());

    private final Transcript transcript;
    private final KeyedFlow bySymbol = trades.keyBy("symbol");

    EveryOperatorJob(Transcript transcript) {
        this.transcript = transcript;
        transcript.addRejectSink("rejects", pipeline.sources());
        transcript.addSink("too-far-ahead", trades.late());
        addWindowsOfFixedSize();
        addOtherWindows();
        addRanks();
        addJoins();
        addRollingColumns();
        addFunctions();
    }

    private static Aggregate[] allAggregates() {
        return new Aggregate[] {
            count(),
            count("note"),
            countDistinct("note"),
            countDistinct("size"),
            sum("size"),
            sum("price"),
            sum("wide"),
            sum("ratio"),
            sum("size").where(row -> row.get(BUY)).as("bought"),
            Aggregates.sumProduct("price", "size"),
            Aggregates.sumProduct("ratio", "size"),
            Aggregates.vwap("price", "size"),
            Aggregates.average("price"),
            Aggregates.average("ratio"),
            Aggregates.min("price"),
            Aggregates.min("note"),
            Aggregates.max("wide"),
            Aggregates.max("ratio"),
            Aggregates.first("buy"),
            Aggregates.last("note"),
            Aggregates.variance("ratio"),
            Aggregates.standardDeviation("price"),
            Aggregates.median("price"),
            Aggregates.quantile("ratio", 0.9),
            checksum()
        };
    }

    private static Aggregate[] fewAggregates() {
        return new Aggregate[] {sum("size"), sum("ratio"), Aggregates.last("price"), checksum()};
    }

    private static Aggregate checksum() {
        return Aggregates.custom(new OrderedChecksum(TRADE.column("note")));
    }

    private void addWindowsOfFixedSize() {
        Window tumbling = Windows.tumbling(ofMillis(700));
        Window sliding = Windows.sliding(ofMillis(1050), ofMillis(100));
        KeyedResults bars = sink(bySymbol.window(tumbling).named("tumbling").aggregate(allAggregates()));
        transcript.addSink("tumbling-late", bars.late());
        sink(bars.keyBy("symbol")
                .window(Windows.tumbling(ofMillis(2100)))
                .named("second-same-key")
                .aggregate(sum("sum_ratio")));
        sink(bars.keyBy("first_buy")
                .window(Windows.sliding(ofMillis(2800), ofMillis(700)))
                .named("second-other-key")
                .aggregate(sum("sum_ratio")));
        sink(trades.keyBy("account", "buy")
                .window(tumbling)
                .named("tumbling-revised")
                .allowedLateness(ofMillis(900))
                .early(Trigger.everyRows(3))
                .aggregate(fewAggregates()));
        sink(bySymbol.window(tumbling)
                .named("tumbling-early-by-clock")
                .early(Trigger.every(ofMillis(400)))
                .aggregate(fewAggregates()));
        sink(bySymbol.window(Windows.tumbling(ofMillis(300)).offset(ofMillis(20)))
                .named("filled")
                .fill()
                .aggregate(fewAggregates()));
        sink(bySymbol.window(tumbling.onProcessingTime())
                .named("tumbling-on-clock")
                .aggregate(fewAggregates()));
        sink(trades.window(tumbling).named("tumbling-without-key").aggregate(fewAggregates()));
        sink(signals.keyBy("symbol")
                .window(tumbling)
                .named("tumbling-on-ingest")
                .aggregate(sum("bid")));
        sink(trades.keyBy("buy").window(sliding).named("sliding").aggregate(allAggregates()));
        sink(bySymbol.window(sliding).named("sliding-sparse").aggregate(fewAggregates()));
        sink(trades.keyBy("account")
                .window(Windows.sliding(ofMillis(900), ofMillis(300)))
                .named("sliding-revised")
                .allowedLateness(ofMillis(500))
                .early(Trigger.everyRows(5))
                .aggregate(fewAggregates()));
        sink(trades.keyBy("buy")
                .window(sliding.onProcessingTime())
                .named("sliding-on-clock")
                .early(Trigger.every(ofMillis(700)))
                .aggregate(fewAggregates()));
    }

    private void addOtherWindows() {
        Window session = Windows.session(ofMillis(90));
        sink(bySymbol.window(session).named("session").aggregate(allAggregates()));
        sink(bySymbol.window(session)
                .named("session-revised")
                .allowedLateness(ofMillis(600))
                .aggregate(fewAggregates()));
        sink(bySymbol.window(Windows.session(ofMillis(250)).onProcessingTime())
                .named("session-on-clock")
                .aggregate(fewAggregates()));
        sink(bySymbol.window(Windows.count(7)).named("count").aggregate(fewAggregates()));
        sink(trades.keyBy("account")
                .window(Windows.volume("size", BigDecimal.valueOf(2000)))
                .named("volume")
                .aggregate(fewAggregates()));
        sink(bySymbol.window(Windows.turnover("price", "size", BigDecimal.valueOf(150_000)))
                .named("turnover")
                .aggregate(fewAggregates()));
        sink(trades.keyBy("buy")
                .window(Windows.global())
                .named("global")
                .early(Trigger.everyRows(50))
                .aggregate(allAggregates()));
        sink(bySymbol.ttl(Ttl.ofEventTime(ofMillis(400)))
                .window(Windows.global())
                .named("global-event-ttl")
                .aggregate(fewAggregates()));
        sink(bySymbol.ttl(Ttl.ofProcessingTime(ofMillis(400)))
                .window(Windows.global())
                .named("global-clock-ttl")
                .aggregate(fewAggregates()));
        Flow union = trades.filter(row -> row.get(BUY)).union(trades.filter(row -> row.get(SIZE) > 100));
        sink(union.window(Windows.global()).named("global-of-union").fill().aggregate(fewAggregates()));
    }

    private void addRanks() {
        Window tumbling = Windows.tumbling(ofMillis(700));
        List<SortKey> bySize = List.of(SortKey.descending("sum_size"));
        WindowResults plain =
                trades.keyBy("symbol", "buy").window(tumbling).named("ranked").aggregate(sum("size"));
        transcript.addSink("top", plain.top(3, "sum_size"));
        transcript.addSink("top-within", plain.keyBy("buy").top(2, bySize, List.of("symbol", "buy"), "place"));
        transcript.addSink("sorted", plain.sortedByKey());
        WindowResults revised = trades.keyBy("symbol", "buy")
                .window(tumbling)
                .named("ranked-revised")
                .allowedLateness(ofMillis(900))
                .early(Trigger.everyRows(4))
                .aggregate(sum("size"));
        transcript.addSink("top-revised", revised.top(3, "sum_size"));
        transcript.addSink(
                "top-revised-within", revised.keyBy("buy").top(2, bySize, List.of("symbol", "buy"), "place"));
        transcript.addSink("sorted-revised", revised.sortedByKey());
        transcript.addSink("top-of-rows", trades.top(1, List.of(SortKey.ascending("ratio")), List.of(), "place"));
    }

    private void addJoins() {
        KeyedFlow quoted = quotes.keyBy("symbol");
        KeyedResults asOf = sink(bySymbol.named("as-of").join(quoted, Join.asOf()));
        transcript.addSink("as-of-late", asOf.late());
        transcript.addSink("as-of-late-right", asOf.side("late_right"));
        sink(asOf.keyBy("symbol")
                .window(Windows.tumbling(ofMillis(700)))
                .named("after-join")
                .aggregate(sum("bid")));
        sink(bySymbol.named("as-of-strict")
                .join(quoted, Join.asOf().strictlyBefore().tolerance(ofMillis(200))));
        sink(bySymbol.named("as-of-event-ttl").join(quoted.ttl(Ttl.ofEventTime(ofMillis(300))), Join.asOf()));
        sink(bySymbol.named("table")
                .join(
                        quoted.ttl(Ttl.ofProcessingTime(ofMillis(600))),
                        Join.table().deletedWhen("gone")));
        sink(bySymbol.named("interval")
                .join(quoted, Join.interval(ofMillis(-15), ofMillis(10)).leftOuter()));
        KeyedFlow buys = trades.filter(row -> row.get(BUY)).keyBy("symbol", "account");
        KeyedFlow sells = trades.filter(row -> !row.get(BUY)).keyBy("symbol", "account");
        sink(buys.named("interval-of-one-source")
                .join(sells, Join.interval(ofMillis(-200), ofMillis(300)).leftOuter()));
    }

    private void addRollingColumns() {
        sink(bySymbol.named("rolling")
                .rolling(
                        Rolling.overRows(7, sum("ratio")).as("ratio_of_rows"),
                        Rolling.overRows(7, checksum()).as("checksum_of_rows"),
                        Rolling.overRows(12, countDistinct("note")),
                        Rolling.overTime(ofMillis(400), sum("ratio")).as("ratio_of_time"),
                        Rolling.overTime(ofMillis(400), Aggregates.vwap("price", "size")),
                        Rolling.overTime(ofMillis(900), Aggregates.median("price")),
                        Rolling.overAllRows(sum("wide")),
                        Rolling.overAllTime(count()),
                        Rolling.lag("note", 3),
                        Rolling.ema("price", 0.2)));
        sink(bySymbol.ttl(Ttl.ofEventTime(ofMillis(500)))
                .named("rolling-event-ttl")
                .rolling(Rolling.overRows(4, sum("ratio")), Rolling.lag("price", 1)));
        sink(bySymbol.ttl(Ttl.ofProcessingTime(ofMillis(500)))
                .named("rolling-clock-ttl")
                .rolling(Rolling.overAllRows(sum("ratio")), Rolling.ema("ratio", 0.5)));
    }

    private void addFunctions() {
        sink(trades.keyBy("note").named("deduplicate").deduplicate(ofMillis(800)));
        sink(bySymbol.named("deduplicate-briefly").deduplicate(ofMillis(40)));
        Processor processor = TimerFunction.processor(TRADE, List.of("symbol"), "ratio", ofMillis(330), "");
        KeyedResults asArrived = sink(bySymbol.ttl(Ttl.ofProcessingTime(ofMillis(700)))
                .named("process")
                .process(processor));
        transcript.addSink("process-recalled", asArrived.side(TimerFunction.RECALLED));
        sink(bySymbol.named("process-in-time-order").process(processor.inTimeOrder()));
        RowPattern pattern = RowPattern.begin("buy", (row, earlier) -> row.get(BUY))
                .followedBy(
                        "larger",
                        (row, earlier) -> row.get(SIZE) > earlier.previous().get(SIZE))
                .times(1, 3)
                .followedBy("sell", (row, earlier) -> !row.get(BUY))
                .within(ofMillis(600));
        transcript.addSink(
                "pattern-timeouts",
                sink(bySymbol.named("pattern").match(pattern)).side("timeouts"));
        sink(bySymbol.named("pattern-overlapping").match(pattern.overlapping()));
    }

    private KeyedResults sink(KeyedResults results) {
        transcript.addSink(results.name() + "-out", results);
        return results;
    }
}
