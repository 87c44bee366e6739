package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.row.ColumnType;
import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(NoLeaks.class)
class WidenedColumnsTest {
    @TempDir
    Path dir;

    private Source source;
    private long windowMillis = 100;

    private record Trade(long millis, String key, BigDecimal value) {}

    private EngineBuilder job(String keyType, String valueType, Lines sink, int workers) {
        Schema schema = Schema.builder()
                .timestamp("time")
                .column("key", ColumnType.parse(keyType))
                .column("value", ColumnType.parse(valueType))
                .build();
        Pipeline pipeline = Pipeline.create();
        source = pipeline.source("p", schema, Ticks.time(0));
        source.keyBy("key")
                .window(Ticks.tumbling(windowMillis))
                .aggregate(Aggregates.max("value"), Aggregates.count())
                .to("out", sink);
        return Engines.plain(pipeline, workers);
    }

    private void publish(Engine engine, List<Trade> trades, Random random) {
        Schema schema = source.schema();
        RowWriter writer = engine.writer(source);
        for (Trade trade : trades) {
            writer.set(schema.timestamp("time"), trade.millis * Ticks.MILLI).set(schema.text("key"), trade.key);
            if (trade.value == null) {
                writer.setNull(schema.column("value"));
            } else if (schema.column("value") instanceof Int64Column whole) {
                writer.set(whole, trade.value.longValueExact());
            } else {
                writer.set(schema.decimal("value"), trade.value);
            }
            writer.append();
            if (random.nextInt(20) == 0) {
                writer.flush();
            }
        }
        writer.flush();
    }

    private static List<Trade> trades(Random random, long from, int keyBytes, String valueType) {
        ColumnType type = ColumnType.parse(valueType);
        BigInteger limit = BigInteger.TEN.pow(type.precision() == 0 ? 10 : type.precision());
        List<Trade> trades = new ArrayList<>();
        for (long millis = from; millis < from + 250; millis++) {
            BigDecimal value = new BigDecimal(new BigInteger(130, random).mod(limit), type.scale());
            trades.add(new Trade(
                    millis,
                    "k".repeat(1 + random.nextInt(2) * (keyBytes - 2)) + random.nextInt(3),
                    random.nextInt(9) == 0 ? null : random.nextBoolean() ? value : value.negate()));
        }
        return trades;
    }

    private static List<String> plain(List<String> lines) {
        return lines.stream()
                .map(line -> line.replaceAll("(\\.\\d*?)0+(?=,|$)", "$1").replaceAll("\\.(?=,|$)", ""))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {
                "int64 decimal(18,4) decimal(38,24) 0 MEMORY",
                "decimal(9,2) decimal(18,2) decimal(19,2) 1 ROCKSDB",
                "decimal(18,8) decimal(30,12) decimal(38,20) 3 MEMORY",
                "decimal(4,0) decimal(4,0) decimal(38,30) 1 MEMORY"
            })
    void aRunThatIsWidenedTwiceEqualsOneThatWasAlwaysWide(
            String first, String second, String third, int workers, StateBackend state) {
        Random random = new Random(first.hashCode());
        List<String> types = List.of(first, second, third);
        List<Trade> all = new ArrayList<>();
        Lines widened = new Lines();
        for (int i = 0; i < types.size(); i++) {
            int keyBytes = 70 + 10 * i;
            List<Trade> trades = trades(random, 250L * i, keyBytes, types.get(i));
            all.addAll(trades);
            try (Engine engine = job("text(" + keyBytes + ")", types.get(i), widened, workers)
                    .directory(dir)
                    .state(state)
                    .start()) {
                publish(engine, trades, random);
                engine.drain();
                assertThat(engine.stats().rows()).isEqualTo(all.size());
                assertThat(engine.stats().results("out")).isEqualTo(widened.lines.size());
            }
        }
        job("text(90)", third, widened, workers)
                .directory(dir)
                .state(state)
                .start()
                .finish();

        Lines wide = new Lines();
        try (Engine engine = job("text(90)", third, wide, 1).start()) {
            publish(engine, all, random);
            engine.finish();
        }
        Lines.assertSame(plain(widened.lines), plain(wide.lines));
        Lines replayed = new Lines();
        job("text(90)", third, replayed, 2).replay(dir);
        replayed.assertAre(wide.lines);
        assertThat(plain(Lines.ofJournal(dir)))
                .isEqualTo(plain(all.stream()
                        .map(trade -> trade.millis + "," + trade.key + ","
                                + (trade.value == null ? "null" : trade.value.toPlainString()))
                        .toList()));
        assertThat(JournalSummary.of(dir).damage()).isEmpty();
    }

    @Test
    void aTypeThatAStoredValueDoesNotFitIsRefusedAndTheRunGoesOnAsItWas() {
        Lines out = new Lines();
        try (Engine engine = job("text(8)", "int64", out, 1).directory(dir).start()) {
            publish(
                    engine,
                    List.of(new Trade(1, "a", new BigDecimal(99)), new Trade(2, "a", new BigDecimal(-100))),
                    new Random(1));
        }
        assertThatThrownBy(() ->
                        job("text(8)", "decimal(4,2)", out, 1).directory(dir).start())
                .hasMessageContaining("the value -100");
        assertThatThrownBy(() -> job("text(7)", "int64", out, 1).directory(dir).start())
                .hasMessageContaining("another job");
        windowMillis = 50;
        assertThatThrownBy(() -> job("text(9)", "int64", out, 1).directory(dir).start())
                .hasMessageContaining("another job");
        windowMillis = 100;

        job("text(8)", "int64", out, 1).directory(dir).start().finish();
        assertThat(out.lines).containsExactly("0,100,a,99,2");
    }

    @Test
    void aPrunedJournalCannotBeWidened() {
        for (int start = 0; start < 4; start++) {
            try (Engine engine = job("text(8)", "int64", new Lines(), 1)
                    .directory(dir)
                    .retainBytes(0)
                    .start()) {
                publish(engine, List.of(new Trade(start, "a", BigDecimal.ONE)), new Random(1));
            }
        }
        assertThatThrownBy(() ->
                        job("text(9)", "int64", new Lines(), 1).directory(dir).start())
                .hasMessageContaining("has been pruned");
    }
}
