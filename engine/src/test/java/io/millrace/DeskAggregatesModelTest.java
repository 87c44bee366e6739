package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Named.named;

import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the time-weighted average, the aggregates of pairs and the moving average to sums in {@code BigDecimal}, under the {@link
 * Harness}. Each row has a bit of its own, so the sum of those says which rows a result is of. Other tests check that choice.
 */
@ExtendWith(NoLeaks.class)
class DeskAggregatesModelTest {
    private static final int ROWS = 40;
    private static final double ALPHA = 0.3;
    private static final MathContext AMPLE = new MathContext(60);
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .text("key", 8)
            .int64("bit")
            .decimal("price", 18, 4)
            .float64("real")
            .int64("size")
            .build();

    /** A price may be null. */
    private record Trade(long millis, String key, long bit, BigDecimal price, long size) {}

    private final Random random = new Random(17);
    private final List<Trade> trades = new ArrayList<>();

    private static Aggregate[] aggregates() {
        return new Aggregate[] {
            Aggregates.sum("bit"),
            Aggregates.timeWeightedAverage("price"),
            Aggregates.timeWeightedAverage("real").where(row -> row.get(SCHEMA.int64("size")) != 0),
            Aggregates.covariance("price", "size"),
            Aggregates.populationCovariance("price", "size"),
            Aggregates.slope("price", "size"),
            Aggregates.correlation("price", "size"),
            Aggregates.argMin("bit", "price"),
            Aggregates.argMax("bit", "price")
        };
    }

    static Stream<Named<Function<KeyedFlow, WindowedFlow>>> windows() {
        Window sliding = Windows.sliding(ofMillis(40), ofMillis(3));
        return Stream.of(
                named("tumbling", keys -> keys.window(Ticks.tumbling(30))),
                named(
                        "early and late",
                        keys -> keys.window(Ticks.tumbling(50).closedRight())
                                .early(Trigger.everyRow())
                                .allowedLateness(ofMillis(20))),
                named("sliding", keys -> keys.window(sliding)),
                named(
                        "sliding, early and late",
                        keys -> keys.window(sliding.closedRight())
                                .early(Trigger.everyRows(2))
                                .allowedLateness(ofMillis(9))),
                named(
                        "sessions",
                        keys -> keys.window(Windows.session(ofMillis(6))).allowedLateness(ofMillis(40))),
                named(
                        "sliding, of rows that may be corrected",
                        keys -> keys.correct(Corrections.byId("bit"))
                                .keyBy("key")
                                .window(sliding)),
                named("count", keys -> keys.window(Windows.count(5))),
                named("global", keys -> keys.window(Windows.global()).early(Trigger.everyRow())));
    }

    @ParameterizedTest
    @MethodSource("windows")
    void eachResultOfAWindowIsThatOfItsRows(Function<KeyedFlow, WindowedFlow> windows) {
        for (List<String> result : run(keys -> windows.apply(keys).aggregate(aggregates()))) {
            int first = result.size() - aggregates().length;
            long end = first == 1 ? Long.MIN_VALUE : nanos(result.get(1));
            check(result.subList(first, result.size()), end);
        }
    }

    static Stream<Named<Function<Aggregate, Rolling>>> frames() {
        return Stream.of(
                named("rows", aggregate -> Rolling.overRows(4, aggregate)),
                named("time", aggregate -> Rolling.overTime(ofMillis(25), aggregate)),
                named("all", Rolling::overAllRows));
    }

    @ParameterizedTest
    @MethodSource("frames")
    void eachRollingColumnIsThatOfItsFrame(Function<Aggregate, Rolling> frame) {
        Rolling[] columns = Stream.concat(Stream.of(aggregates()).map(frame), Stream.of(Rolling.ema("price", ALPHA)))
                .toArray(Rolling[]::new);
        Map<String, Double> averages = new HashMap<>();
        for (List<String> result : run(keys -> keys.rolling(columns))) {
            check(result.subList(SCHEMA.columns().size(), result.size()), nanos(result.get(0)));
            BigDecimal price = rowsOf(result.get(2)).get(0).price();
            if (price != null) {
                averages.merge(result.get(1), price.doubleValue(), (old, next) -> old + ALPHA * (next - old));
            }
            Double average = averages.get(result.get(1));
            assertClose(result.get(result.size() - 1), average == null ? null : BigDecimal.valueOf(average), 1e-9);
        }
    }

    @Test
    void aPriceHoldsUntilTheNextOrTheEnd() {
        Harness.Result result = Harness.of(job -> job.collect(
                        "out",
                        job.source("p", 20)
                                .window(Ticks.tumbling(10))
                                .aggregate(
                                        Aggregates.timeWeightedAverage("value").decimals(2))))
                .rows("p", "2,a,10 8,a,40 4,a,99 4,a,20 19,a,7")
                .run();
        assertThat(result.of("out")).containsExactly("0,10,22.5", "10,20,7");
    }

    @Test
    void aCorrectionChangesHowLongThePriceBeforeItHeld() {
        TradingCalendar calendar = TradingCalendar.in(ZoneOffset.UTC).hours("00:00:01-00:00:02");
        Harness.Result result = Harness.of(job -> job.collect(
                        "out",
                        job.source("p", 0)
                                .keyBy("key")
                                .correct(Corrections.byId("key"))
                                .window(Windows.tradingDays(calendar).closedRight())
                                .aggregate(Aggregates.timeWeightedAverage("value"))))
                .rows("p", "1000,a,10 1500,b,20 2000,c,99 2001,d,5 1750,b,50 999,a,10")
                .run();
        assertThat(result.of("out")).containsExactly("1000,2000,15", "update 1000,2000,20", "update 1000,2000,50");
    }

    /** Prices near 100000.01 that hardly vary, some far out of order. */
    private List<List<String>> run(Function<KeyedFlow, Flow> job) {
        Harness harness = Harness.of(built -> built.collect(
                "out", job.apply(built.source("p", SCHEMA, Ticks.time(8)).keyBy("key"))));
        for (int i = 0; i < ROWS; i++) {
            Trade trade = new Trade(
                    3 * i - random.nextInt(random.nextInt(4) == 0 ? 30 : 8),
                    "k" + random.nextInt(2),
                    1L << i,
                    random.nextInt(7) == 0 ? null : BigDecimal.valueOf(100000_0100 + random.nextInt(4), 4),
                    random.nextInt(5));
            trades.add(trade);
            harness.row("p", writer -> {
                writer.set(SCHEMA.timestamp("time"), trade.millis() * Ticks.MILLI)
                        .set(SCHEMA.text("key"), trade.key())
                        .set(SCHEMA.int64("bit"), trade.bit())
                        .set(SCHEMA.int64("size"), trade.size());
                if (trade.price() != null) {
                    writer.set(SCHEMA.decimal("price"), trade.price())
                            .set(SCHEMA.float64("real"), trade.price().doubleValue());
                }
            });
        }
        List<String> lines = harness.run().of("out");
        assertThat(lines).hasSizeGreaterThan(5);
        return lines.stream()
                .map(line -> List.of(line.replaceFirst("^\\w+ ", "").split(",", -1)))
                .toList();
    }

    private static long nanos(String time) {
        return time.endsWith("ns") ? Long.parseLong(time.replace("ns", "")) : Long.parseLong(time) * Ticks.MILLI;
    }

    /** By time and then arrival. */
    private List<Trade> rowsOf(String bits) {
        return trades.stream()
                .filter(trade -> (Long.parseLong(bits) & trade.bit()) != 0)
                .sorted(Comparator.comparingLong(Trade::millis))
                .toList();
    }

    private void check(List<String> actual, long end) {
        List<Trade> rows = rowsOf(actual.get(0)).stream()
                .filter(trade -> trade.price() != null)
                .toList();
        BigDecimal exact = overTime(rows, end);
        assertClose(actual.get(1), exact == null ? null : exact.setScale(12, RoundingMode.HALF_EVEN), 0);
        assertClose(
                actual.get(2),
                overTime(rows.stream().filter(trade -> trade.size() != 0).toList(), end),
                1e-9);
        Function<Trade, BigDecimal> size = trade -> BigDecimal.valueOf(trade.size());
        BigDecimal products = products(rows, Trade::price, size);
        BigDecimal squares = products(rows, size, size);
        long n = rows.size();
        assertClose(actual.get(3), quotient(products, BigDecimal.valueOf(n * (n - 1))), 1e-18);
        assertClose(actual.get(4), quotient(products, BigDecimal.valueOf(n * n)), 1e-18);
        assertClose(actual.get(5), quotient(products, squares), 1e-18);
        assertClose(
                actual.get(6),
                quotient(
                        products,
                        squares.multiply(products(rows, Trade::price, Trade::price))
                                .sqrt(AMPLE)),
                1e-14);
        Comparator<Trade> byPrice = Comparator.comparing(Trade::price);
        assertClose(actual.get(7), bitOfFirst(rows, byPrice), 0);
        assertClose(actual.get(8), bitOfFirst(rows, byPrice.reversed()), 0);
    }

    private static BigDecimal overTime(List<Trade> rows, long end) {
        BigDecimal area = BigDecimal.ZERO;
        long whole = 0;
        for (int i = 0; i < rows.size(); i++) {
            long from = rows.get(i).millis() * Ticks.MILLI;
            long held = (i + 1 < rows.size() ? rows.get(i + 1).millis() * Ticks.MILLI : Math.max(from, end)) - from;
            area = area.add(rows.get(i).price().multiply(BigDecimal.valueOf(held)));
            whole += held;
        }
        return whole == 0 && !rows.isEmpty()
                ? rows.get(rows.size() - 1).price()
                : quotient(area, BigDecimal.valueOf(whole));
    }

    /** The sum of the products of deviations, times the count. */
    private static BigDecimal products(List<Trade> rows, Function<Trade, BigDecimal> a, Function<Trade, BigDecimal> b) {
        return sum(rows, trade -> a.apply(trade).multiply(b.apply(trade)))
                .multiply(BigDecimal.valueOf(rows.size()))
                .subtract(sum(rows, a).multiply(sum(rows, b)));
    }

    private static BigDecimal sum(List<Trade> rows, Function<Trade, BigDecimal> term) {
        return rows.stream().map(term).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
        return divisor.signum() == 0 ? null : dividend.divide(divisor, AMPLE);
    }

    private static BigDecimal bitOfFirst(List<Trade> rows, Comparator<Trade> order) {
        return rows.stream()
                .sorted(order)
                .findFirst()
                .map(trade -> BigDecimal.valueOf(trade.bit()))
                .orElse(null);
    }

    private static void assertClose(String actual, BigDecimal expected, double error) {
        if (expected == null) {
            assertThat(actual).isEqualTo("null");
        } else {
            assertThat(new BigDecimal(actual)).isCloseTo(expected, within(BigDecimal.valueOf(error)));
        }
    }
}
