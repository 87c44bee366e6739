package io.millrace;

import static io.millrace.Ticks.KEY;
import static io.millrace.Ticks.VALUE;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.extension.MapState;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class FunctionUpdatesTest {
    private static final Schema ID = Schema.builder().int64("id").build();
    private static final Schema TRADE =
            Schema.builder().text("key", 8).int64("id").int64("size").build();
    private static final Int64Column MAP_ID = ID.int64("id");
    private static final TextColumn TRADE_KEY = TRADE.text("key");
    private static final Int64Column TRADE_ID = TRADE.int64("id");
    private static final Int64Column SIZE = TRADE.int64("size");

    /** A value's last digit is a size, of which 0 cancels, and the rest is an id. A trade keeps the time of its first version. */
    private static final Processor AMENDING = Processor.of(TRADE, (row, context) -> {
                MapState firsts = context.map("firsts");
                RowBuilder id = firsts.newKey().set(MAP_ID, row.get(VALUE) / 10);
                Row first = firsts.get(id);
                RowBuilder trade = context.newResult().copy(TRADE_KEY, row, KEY).set(TRADE_ID, row.get(VALUE) / 10);
                long size = row.get(VALUE) % 10;
                if (first == null && size > 0) {
                    firsts.put(id, row);
                    context.emit(trade.set(SIZE, size));
                } else if (size > 0) {
                    context.emit(Kind.UPDATE, trade.set(SIZE, size), first.get(Ticks.TIME));
                } else if (firsts.remove(id)) {
                    context.emit(Kind.RETRACT, trade);
                }
            })
            .map("firsts", ID, Ticks.SCHEMA);

    @Test
    void windowsOverAFunctionsUpdatesEndWithTheTableOfItsLastVersions() {
        Harness harness = Harness.of(job -> job.collect(
                "bars",
                job.source("p", 0)
                        .keyBy("key")
                        .process(AMENDING.updates(ofMillis(500), "id"))
                        .keyBy("key")
                        .window(Ticks.tumbling(10))
                        .aggregate(Aggregates.max("size"))));
        record Trade(String window, long size) {}
        Map<String, Trade> trades = new HashMap<>();
        Random random = new Random(1);
        for (int millis = 0; millis < 150; millis++) {
            String key = "k" + random.nextInt(3);
            int id = random.nextInt(12);
            long size = Math.max(0, random.nextInt(12) - 2);
            harness.row("p", millis, key, 10L * id + size);
            String window = millis / 10 * 10 + "," + (millis / 10 * 10 + 10) + "," + key;
            trades.compute(
                    key + " " + id,
                    (same, old) -> size == 0 ? null : new Trade(old == null ? window : old.window, size));
        }

        List<String> lines = harness.run().of("bars");

        Map<String, Long> table = new HashMap<>();
        for (String line : lines) {
            String window = line.substring(line.indexOf(' ') + 1, line.lastIndexOf(','));
            table.compute(
                    window,
                    (same, old) -> line.startsWith("retract")
                            ? null
                            : Long.valueOf(line.substring(line.lastIndexOf(',') + 1)));
        }
        assertThat(table)
                .isEqualTo(trades.values().stream().collect(Collectors.toMap(Trade::window, Trade::size, Math::max)));
        assertThat(lines).anyMatch(line -> line.startsWith("update")).anyMatch(line -> line.startsWith("retract"));
    }

    @Test
    void aKindMustBeDeclared() {
        Harness harness = Harness.of(job ->
                        job.collect("out", job.source("p", 0).keyBy("key").process(AMENDING)))
                .rows("p", "1,a,11 2,a,12");

        assertThatThrownBy(harness::run).hasMessageContaining("Declare updates(within, id)");
    }

    @Test
    void updatesNeedAnId() {
        KeyedFlow keys = Ticks.source(Pipeline.create(), "p", 0).keyBy("value");

        assertThatThrownBy(() -> keys.process(AMENDING.updates(ofMillis(1)))).hasMessageContaining("Name an id");
        assertThatThrownBy(() -> AMENDING.updates(ofMillis(1), "trade")).hasMessageContaining("trade");
        assertThat(keys.process(AMENDING.updates(ofMillis(1), "id")).canUpdate())
                .isTrue();
    }

    @Test
    void nothingIsAllocatedForAnUpdate() {
        Processor latest = Processor.of(Ticks.SCHEMA, (row, context) -> context.emit(Kind.UPDATE, row))
                .updates(ofMillis(100));

        Allocations.assertNoneIn(keys -> keys.process(latest), 10_000, 10_000);
    }
}
