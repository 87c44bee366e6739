package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupedTopTest {
    @Test
    void eachKeyHasRanksOfItsOwn() {
        assertThat(bestOfEachKey(SortKey.descending("value"))).containsExactly("1,1,a,7", "1,1,b,5");
        assertThat(bestOfEachKey(SortKey.ascending("value"))).containsExactly("1,1,a,3", "1,1,b,2");
    }

    @Test
    void nullsRankFirstOnlyWhenAsked() {
        assertThat(bestOfEachKey(SortKey.descending("value").nullsFirst())).containsExactly("1,1,a,7", "1,1,b,null");
    }

    /** Each time has hundreds of rows, so that most are refused by their column alone. The values' two words matter apart. */
    @ParameterizedTest
    @CsvSource({"18, true", "18, false", "38, true", "38, false"})
    void manyRowsOfOneTimeAreRankedAsBySorting(int digits, boolean highestFirst) {
        record Tick(long millis, String key, BigDecimal value, int number) {}
        Schema schema = Schema.builder()
                .timestamp("time")
                .text("key", 8)
                .decimal("value", digits, 0)
                .int64("number")
                .build();
        SplittableRandom random = new SplittableRandom(digits);
        List<Tick> ticks = new ArrayList<>();
        for (int i = 0; i < 6000; i++) {
            BigInteger upper =
                    BigInteger.valueOf(digits > 18 ? random.nextInt(-1, 2) : 0).shiftLeft(Long.SIZE);
            long lower = digits > 18 ? random.nextLong(-20, 20) << 58 : random.nextLong(-40, 40) + i / 300 * 7L - 70;
            ticks.add(new Tick(i / 300, "k" + i / 100 % 2, new BigDecimal(upper.add(BigInteger.valueOf(lower))), -i));
        }
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("in", schema, Ticks.time(0));
        SortKey order = highestFirst ? SortKey.descending("value") : SortKey.ascending("value");
        List<Long> numbers = new ArrayList<>();
        Flow best = source.keyBy("key").top(3, List.of(order), List.of("number"), "rank");
        best.to("out", row -> numbers.add(row.get(best.schema().int64("number"))));
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source);
            ticks.forEach(tick -> writer.set(schema.timestamp("time"), tick.millis * Ticks.MILLI)
                    .set(schema.text("key"), tick.key)
                    .set(schema.decimal("value"), tick.value)
                    .set(schema.int64("number"), tick.number)
                    .append());
            engine.finish();
        }

        Comparator<Tick> byValue = Comparator.comparing(Tick::value);
        Comparator<Tick> ranking = (highestFirst ? byValue.reversed() : byValue).thenComparingInt(Tick::number);
        assertThat(numbers)
                .isEqualTo(ticks.stream()
                        .collect(Collectors.groupingBy(
                                tick -> tick.millis + tick.key, LinkedHashMap::new, Collectors.toList()))
                        .values()
                        .stream()
                        .flatMap(group -> group.stream().sorted(ranking).limit(3))
                        .map(tick -> (long) tick.number)
                        .toList());
    }

    private static List<String> bestOfEachKey(SortKey order) {
        return Harness.of(job ->
                        job.collect("out", job.source("in", 5).keyBy("key").top(1, List.of(order), List.of(), "rank")))
                .rows("in", "1,a,3 1,b,5 1,a,7 1,b,2")
                .row("in", writer -> Ticks.fill(writer, 1, "b", 0).setNull(Ticks.VALUE))
                .run()
                .of("out");
    }
}
