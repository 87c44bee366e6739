package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MillraceException;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sink of batches gets what a sink of rows does. */
@ExtendWith(NoLeaks.class)
class BatchSinkTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .text("key", 20)
            .text("note", 80)
            .int64("size")
            .float64("ratio")
            .bool("buy")
            .decimal("price", 9, 2)
            .decimal("wide", 30, 4)
            .build();

    @TempDir
    Path dir;

    private final Pipeline pipeline = Pipeline.create();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void columnsHoldTheValuesOfTheRows(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Source source = pipeline.source("in", SCHEMA, Ticks.time(5));
        Flow filtered = source.filter(row -> row.get(SCHEMA.bool("buy")));
        Flow windows = filtered.keyBy("key")
                .window(Ticks.tumbling(40))
                .early(Trigger.everyRow())
                .aggregate(Aggregates.last("note"), Aggregates.sum("price"));
        Flow rolled = source.keyBy("key").rolling(Rolling.lag("note", 1));
        List<Flow> flows = seed < 3 ? List.of(source, filtered, windows, rolled) : List.of(rolled);
        List<List<String>> byRow = new ArrayList<>();
        List<List<String>> byBatch = new ArrayList<>();
        for (Flow flow : flows) {
            List<String> rows = new ArrayList<>();
            List<String> batches = new ArrayList<>();
            flow.to("rows" + byRow.size(), row -> rows.add(spell(row)));
            flow.toBatches("batches" + byRow.size(), batch -> batches.addAll(spell(batch)));
            byRow.add(rows);
            byBatch.add(batches);
        }
        try (Engine engine = Engines.plain(pipeline, seed % 3).start()) {
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < 4000; i++) {
                writer.set(SCHEMA.timestamp("time"), (i + random.nextInt(5)) * Ticks.MILLI)
                        .set(SCHEMA.text("key"), "k".repeat(random.nextInt(21)))
                        .set(SCHEMA.text("note"), "é".repeat(random.nextInt(i < 2000 ? 10 : 40)) + i % 7)
                        .set(SCHEMA.int64("size"), random.nextLong())
                        .set(SCHEMA.float64("ratio"), random.nextGaussian())
                        .set(SCHEMA.bool("buy"), random.nextInt(4) > 0)
                        .set(SCHEMA.decimal("price"), random.nextInt(-99_999, 99_999))
                        .set(SCHEMA.decimal("wide"), random.nextLong() >>> (i < 3000 ? 1 : 0));
                if (i > 1500 && random.nextBoolean()) {
                    writer.setNull(SCHEMA.columns().get(random.nextInt(1, 8)));
                }
                writer.append();
                if (random.nextInt(900) < (i < 100 ? 300 : 1)) {
                    writer.flush();
                }
            }
            engine.finish();
            for (int i = 0; i < flows.size(); i++) {
                assertThat(byRow.get(i)).hasSizeGreaterThan(2000);
                Lines.assertSame(byBatch.get(i), byRow.get(i));
                assertThat(engine.stats().results("batches" + i))
                        .isEqualTo(byRow.get(i).size());
            }
        }
    }

    private static String spell(Row row) {
        StringBuilder line = new StringBuilder(row.kind() + " " + row.time());
        for (Column column : row.schema().columns()) {
            Object value;
            if (column instanceof TimestampColumn time) {
                value = row.get(time);
            } else if (column instanceof Int64Column integer) {
                value = row.get(integer);
            } else if (column instanceof DecimalColumn decimal) {
                value = row.unscaled(decimal);
            } else if (column instanceof Float64Column real) {
                value = row.get(real);
            } else if (column instanceof BoolColumn bool) {
                value = row.get(bool);
            } else {
                value = Objects.requireNonNullElse(row.get((TextColumn) column), "");
            }
            line.append(row.isNull(column) ? " null " : " ").append(value);
        }
        return line.toString();
    }

    /** Every array is just long enough. */
    private static List<String> spell(RowBatch batch) {
        int count = batch.count();
        String[] lines = new String[count];
        Arrays.setAll(lines, i -> batch.row(i).kind() + " " + batch.row(i).time());
        boolean[] nulls = new boolean[count];
        for (Column column : batch.schema().columns()) {
            batch.isNull(column, nulls);
            List<?> values = valuesOf(batch, column);
            Arrays.setAll(lines, i -> lines[i] + (nulls[i] ? " null " : " ") + values.get(i));
        }
        return List.of(lines);
    }

    private static List<?> valuesOf(RowBatch batch, Column column) {
        int count = batch.count();
        long[] words = new long[count];
        if (column instanceof TimestampColumn time) {
            batch.get(time, words);
        } else if (column instanceof Int64Column integer) {
            batch.get(integer, words);
        } else if (column instanceof DecimalColumn decimal) {
            batch.unscaled(decimal, words);
        } else if (column instanceof Float64Column real) {
            double[] doubles = new double[count];
            batch.get(real, doubles);
            return Arrays.stream(doubles).boxed().toList();
        } else if (column instanceof BoolColumn bool) {
            boolean[] bools = new boolean[count];
            batch.get(bool, bools);
            return IntStream.range(0, count).mapToObj(i -> bools[i]).toList();
        } else {
            return textsOf(batch, (TextColumn) column);
        }
        return Arrays.stream(words).boxed().toList();
    }

    private static List<String> textsOf(RowBatch batch, TextColumn column) {
        int[] ends = new int[batch.count()];
        batch.get(column, new byte[ends.length * column.type().precision()], ends);
        byte[] utf8 = new byte[ends[ends.length - 1]];
        batch.get(column, utf8, ends);
        List<String> texts = new ArrayList<>();
        for (int i = 0, start = 0; i < ends.length; start = ends[i++]) {
            texts.add(new String(utf8, start, ends[i] - start, StandardCharsets.UTF_8));
        }
        return texts;
    }

    /** Keeps the values, and says how many results it holds. */
    private record Values(List<Long> all) implements Sink<RowBatch> {
        @Override
        public long open(SinkPosition checkpointed) {
            return all.size();
        }

        @Override
        public void accept(RowBatch batch) {
            long[] values = new long[RowBatch.MAX_COUNT];
            batch.get(Ticks.VALUE, values);
            Arrays.stream(values, 0, batch.count()).forEach(all::add);
        }
    }

    private static void write(RowWriter writer, int from, int to) {
        IntStream.range(from, to)
                .forEach(i -> Ticks.fill(writer, i, "key" + i, i).append());
        writer.flush();
    }

    private static List<Long> range(int from, int to) {
        return LongStream.range(from, to).boxed().toList();
    }

    @ParameterizedTest
    @CsvSource({"0, false", "0, true", "2, false", "2, true"})
    void afterEitherKindOfSinkHasFailedItGoesOnInMidBatch(int workers, boolean tookBatches) {
        List<Long> values = new ArrayList<>();
        Source source = Ticks.source(pipeline, "in", 0);
        Sink<Row> failing = row -> {
            if (values.size() == 37) {
                throw new IllegalStateException("full");
            }
            values.add(row.get(Ticks.VALUE));
        };
        if (tookBatches) {
            source.toBatches("out", batch -> {
                for (int i = 0; i < batch.count(); i++) {
                    failing.accept(batch.row(i));
                }
            });
        } else {
            source.to("out", failing);
        }
        assertThatThrownBy(() -> {
                    try (Engine engine =
                            Engines.plain(pipeline, workers).directory(dir).start()) {
                        write(engine.writer(source), 0, 100);
                        engine.drain();
                    }
                })
                .hasMessageContaining("full");

        Pipeline again = Pipeline.create();
        Source same = Ticks.source(again, "in", 0);
        same.toBatches("out", new Values(values));
        try (Engine engine = Engines.plain(again, workers).directory(dir).start()) {
            write(engine.writer(same), 100, 150);
            engine.finish();
            assertThat(engine.stats().results("out")).isEqualTo(150);
        }
        assertThat(values).isEqualTo(range(0, 150));
    }

    @Test
    void aReplayOfARangeGivesOnlyItsResults() {
        List<Long> values = new ArrayList<>();
        Source source = Ticks.source(pipeline, "in", 0);
        source.toBatches("out", new Values(values));
        AtomicLong clock = new AtomicLong();
        try (Engine engine =
                Engines.plain(pipeline, 0).clock(clock::get).directory(dir).start()) {
            write(engine.writer(source), 0, 10);
            clock.set(2_000_000_000);
            write(engine.writer(source), 10, 30);
            engine.finish();
        }
        values.clear();

        Engines.plain(pipeline, 0).replay(dir, ReplayRange.all().from(Instant.ofEpochSecond(1)));

        assertThat(values).isEqualTo(range(10, 30));
    }

    private static void assertFails(Sink<RowBatch> sink, String message) {
        Pipeline own = Pipeline.create();
        Source source = own.source("in", SCHEMA, Ticks.time(0));
        source.toBatches("out", sink);
        assertThatThrownBy(() -> {
                    try (Engine engine = Engines.plain(own, 0).start()) {
                        RowWriter writer = engine.writer(source);
                        for (String wide : List.of("1", "922337203685477.5808", "2")) {
                            writer.set(SCHEMA.timestamp("time"), 1)
                                    .set(SCHEMA.text("key"), "abcd")
                                    .set(SCHEMA.decimal("wide"), new BigDecimal(wide))
                                    .append();
                        }
                        engine.finish();
                    }
                })
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining(message);
    }

    @Test
    void whatCannotBeReadIsRefusedWithItsCause() {
        assertFails(batch -> batch.get(SCHEMA.int64("size"), new long[2]), "room for 2 of the batch's 3 rows");
        assertFails(batch -> batch.get(SCHEMA.text("key"), new byte[12], new int[2]), "room for 2 of the batch's 3");
        assertFails(batch -> batch.get(SCHEMA.text("key"), new byte[11], new int[3]), "do not fit 11 bytes");
        assertFails(batch -> batch.unscaled(SCHEMA.decimal("wide"), new long[3]), "922337203685477.5808");
        assertFails(batch -> batch.get(Ticks.VALUE, new long[3]), "Take the handle from the schema");
        assertFails(batch -> batch.row(3), "Index 3 out of bounds");
    }

    @Test
    void aBatchOrARowThatIsKeptCannotBeRead() {
        List<RowBatch> batches = new ArrayList<>();
        List<Row> rows = new ArrayList<>();
        Source source = Ticks.source(pipeline, "in", 0);
        source.toBatches("out", batch -> {
            batches.add(batch);
            rows.add(batch.row(0));
        });
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            write(engine.writer(source), 0, 3);
        }
        assertThatThrownBy(() -> batches.get(0).get(Ticks.VALUE, new long[3]))
                .isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> batches.get(0).row(0)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> rows.get(0).get(Ticks.VALUE)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void nothingIsAllocatedForABatch() {
        long[] values = new long[RowBatch.MAX_COUNT];
        byte[] keys = new byte[8 * RowBatch.MAX_COUNT];
        int[] ends = new int[RowBatch.MAX_COUNT];
        Source source = Ticks.source(pipeline, "in", 0);
        source.toBatches("out", batch -> {
            batch.get(Ticks.VALUE, values);
            batch.get(Ticks.KEY, keys, ends);
        });
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source);
            long least = Allocations.leastInARound(5, round -> {
                for (int i = 0; i < 5000; i++) {
                    Ticks.fill(writer, round * 5000 + i, "key", i).publish();
                }
            });
            assertThat(values[0]).isEqualTo(4999);
            assertThat(least).isLessThan(5000);
        }
    }
}
