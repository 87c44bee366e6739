package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Named.named;

import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds distinct aggregates to those of sets, under the {@link Harness}. Each row has a bit of its own, so the sum of
 * those says which rows a result is of.
 */
@ExtendWith(NoLeaks.class)
class DistinctAggregatesModelTest {
    private static final int ROWS = 50;
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .text("key", 8)
            .int64("id")
            .int64("bit")
            .decimal("price", 30, 2)
            .float64("real")
            .int64("size")
            .build();

    /** A price may be null. */
    private record Trade(long bit, Long price, long size) {}

    private final Random random = new Random(5);
    private final List<Trade> trades = new ArrayList<>();

    private static Aggregate[] aggregates() {
        return new Aggregate[] {
            Aggregates.sum("bit"),
            Aggregates.sum("price").distinct(),
            Aggregates.sum("real").distinct().where(row -> row.get(SCHEMA.int64("size")) > 0),
            Aggregates.average("price").distinct().toDouble(),
            Aggregates.populationVariance("real").distinct(),
            Aggregates.median("price").distinct(),
            Aggregates.sumProduct("price", "size").distinct(),
            Aggregates.countDistinct(List.of("price", "size")),
            Aggregates.count("size").distinct()
        };
    }

    static Stream<Named<Function<KeyedFlow, Flow>>> jobs() {
        Window sliding = Windows.sliding(ofMillis(60), ofMillis(10));
        return Stream.of(
                window(
                        "early and late",
                        keys -> keys.window(Ticks.tumbling(70))
                                .early(Trigger.everyRow())
                                .allowedLateness(ofMillis(20))),
                window("sliding", keys -> keys.window(sliding)),
                window(
                        "sessions that merge",
                        keys -> keys.window(Windows.session(ofMillis(9))).allowedLateness(ofMillis(40))),
                window(
                        "corrected",
                        keys -> keys.correct(Corrections.byId("id"))
                                .keyBy("key")
                                .window(sliding)),
                window("global", keys -> keys.window(Windows.global()).early(Trigger.everyRow())),
                rolling("the last rows", aggregate -> Rolling.overRows(7, aggregate)),
                rolling("all rows", Rolling::overAllRows));
    }

    private static Named<Function<KeyedFlow, Flow>> window(String name, Function<KeyedFlow, WindowedFlow> windows) {
        return named(name, keys -> windows.apply(keys).aggregate(aggregates()));
    }

    private static Named<Function<KeyedFlow, Flow>> rolling(String name, Function<Aggregate, Rolling> frame) {
        return named(
                name, keys -> keys.rolling(Stream.of(aggregates()).map(frame).toArray(Rolling[]::new)));
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void eachResultIsThatOfTheSetOfItsValues(Function<KeyedFlow, Flow> job) {
        Harness harness = Harness.of(built -> built.collect(
                "out", job.apply(built.source("p", SCHEMA, Ticks.time(8)).keyBy("key"))));
        for (int i = 0; i < ROWS; i++) {
            Trade trade = new Trade(1L << i, random.nextInt(7) == 0 ? null : random.nextLong(9) - 2, random.nextInt(3));
            long millis = 3L * i - random.nextInt(random.nextInt(4) == 0 ? 30 : 8);
            long id = (long) i - random.nextInt(3);
            String key = "k" + random.nextInt(2);
            trades.add(trade);
            harness.row("p", writer -> {
                writer.set(SCHEMA.timestamp("time"), millis * Ticks.MILLI)
                        .set(SCHEMA.text("key"), key)
                        .set(SCHEMA.int64("id"), id)
                        .set(SCHEMA.int64("bit"), trade.bit())
                        .set(SCHEMA.int64("size"), trade.size());
                if (trade.price() != null) {
                    writer.set(SCHEMA.decimal("price"), BigDecimal.valueOf(trade.price()))
                            .set(
                                    SCHEMA.float64("real"),
                                    trade.price() == 0 && trade.size() == 1 ? -0.0 : trade.price());
                }
            });
        }
        List<String> lines = harness.run().of("out").stream()
                .filter(line -> !line.startsWith("retract"))
                .toList();
        assertThat(lines).hasSizeGreaterThan(5);
        for (String line : lines) {
            List<String> cells = List.of(line.split(",", -1));
            check(cells.subList(cells.size() - aggregates().length, cells.size()));
        }
    }

    private void check(List<String> actual) {
        List<Trade> rows = trades.stream()
                .filter(trade -> (Long.parseLong(actual.get(0)) & trade.bit()) != 0)
                .toList();
        List<Trade> priced =
                rows.stream().filter(trade -> trade.price() != null).toList();
        long[] prices =
                priced.stream().mapToLong(Trade::price).distinct().sorted().toArray();
        long[] filtered = priced.stream()
                .filter(trade -> trade.size() > 0)
                .mapToLong(Trade::price)
                .distinct()
                .toArray();
        List<Trade> pairs = priced.stream()
                .map(trade -> new Trade(0, trade.price(), trade.size()))
                .distinct()
                .toList();
        int n = prices.length;
        double mean = LongStream.of(prices).average().orElse(0);
        assertValue(actual.get(1), n, LongStream.of(prices).sum());
        assertValue(actual.get(2), filtered.length, LongStream.of(filtered).sum());
        assertValue(actual.get(3), n, mean);
        assertValue(
                actual.get(4),
                n,
                LongStream.of(prices)
                                .mapToDouble(price -> (price - mean) * (price - mean))
                                .sum()
                        / n);
        assertValue(actual.get(5), n, n == 0 ? 0 : prices[(n - 1) / 2]);
        assertValue(
                actual.get(6),
                n,
                pairs.stream().mapToLong(pair -> pair.price() * pair.size()).sum());
        assertValue(actual.get(7), 1, pairs.size());
        assertValue(actual.get(8), 1, rows.stream().map(Trade::size).distinct().count());
    }

    private static void assertValue(String actual, int values, Number expected) {
        if (values == 0) {
            assertThat(actual).isEqualTo("null");
        } else {
            assertThat(Double.parseDouble(actual)).isCloseTo(expected.doubleValue(), within(1e-9));
        }
    }

    @Test
    void whatHasNoValuesToCompareIsRefused() {
        assertThatThrownBy(() -> Aggregates.count().distinct()).hasMessageContaining("Name the column");
        assertThatThrownBy(() -> Aggregates.timeWeightedAverage("price").distinct())
                .hasMessageContaining("plain average");
    }
}
