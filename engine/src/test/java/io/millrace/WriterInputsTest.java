package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Symbols, buffers and arrays give the results and the journal that setting each value does. */
@ExtendWith(NoLeaks.class)
class WriterInputsTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .text("key", 64)
            .text("venue", 4)
            .int64("size")
            .float64("ratio")
            .bool("buy")
            .decimal("price", 6, 2)
            .decimal("wide", 30, 4)
            .timestamp("settled")
            .build();
    private static final TimestampColumn TIME = SCHEMA.timestamp("time");
    private static final TextColumn KEY = SCHEMA.text("key");
    private static final TextColumn VENUE = SCHEMA.text("venue");
    private static final Int64Column SIZE = SCHEMA.int64("size");
    private static final Float64Column RATIO = SCHEMA.float64("ratio");
    private static final BoolColumn BUY = SCHEMA.bool("buy");
    private static final DecimalColumn PRICE = SCHEMA.decimal("price");
    private static final DecimalColumn WIDE = SCHEMA.decimal("wide");
    private static final List<String> KEYS = List.of(
            "",
            "a",
            "12345678",
            "123456789",
            "1234567890123456",
            "12345678901234567",
            "€😀é",
            "z".repeat(64),
            "z".repeat(63) + "y");
    private static final List<String> VENUES = List.of("", "a", "XNYS", "€");
    private static final int ROWS = 2500;

    @TempDir
    Path dir;

    private final Pipeline pipeline = Pipeline.create();
    private final Source source = pipeline.source("p", SCHEMA, Ticks.time(0));
    private final Lines out = Lines.of("out", source);

    private final long[] times = new long[ROWS];
    private final int[] keys = new int[ROWS];
    private final int[] venues = new int[ROWS];
    private final long[] sizes = new long[ROWS];
    private final double[] ratios = new double[ROWS];
    private final boolean[] buys = new boolean[ROWS];
    private final long[] prices = new long[ROWS];
    private final boolean[][] nulls = new boolean[SCHEMA.columns().size()][ROWS];

    private interface TextSetter {
        void set(Engine engine, RowWriter writer, TextColumn column, String text);
    }

    @BeforeEach
    void makeRows() {
        Random random = new Random(2);
        double[] odd = {Double.NaN, -0.0, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 1.5, Double.longBitsToDouble(-1)};
        for (int i = 0; i < ROWS; i++) {
            times[i] = i * Ticks.MILLI;
            keys[i] = random.nextInt(KEYS.size());
            venues[i] = random.nextInt(VENUES.size());
            sizes[i] = i % 100 == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
            ratios[i] = odd[random.nextInt(odd.length)];
            buys[i] = random.nextBoolean();
            prices[i] = random.nextInt(1_999_999) - 999_999L;
            for (int column = 1; column < nulls.length; column++) {
                nulls[column][i] = i > 1100 && random.nextInt(4) == 0;
            }
        }
    }

    private void setOneByOne(Engine engine, TextSetter text, int from, int to) {
        RowWriter writer = engine.writer(source);
        for (int i = from; i < to; i++) {
            fill(engine, writer, text, i).append();
        }
        writer.flush();
    }

    private RowWriter fill(Engine engine, RowWriter writer, TextSetter text, int i) {
        writer.set(TIME, times[i])
                .set(SIZE, sizes[i])
                .set(RATIO, ratios[i])
                .set(BUY, buys[i])
                .set(PRICE, prices[i])
                .set(WIDE, sizes[i]);
        text.set(engine, writer, KEY, KEYS.get(keys[i]));
        text.set(engine, writer, VENUE, VENUES.get(venues[i]));
        for (Column column : SCHEMA.columns()) {
            if (nulls[column.index()][i]) {
                writer.setNull(column);
            }
        }
        return writer;
    }

    private static void asString(Engine engine, RowWriter writer, TextColumn column, String text) {
        writer.set(column, text);
    }

    private ColumnArrays arrays(Engine engine) {
        ColumnArrays arrays = ColumnArrays.of(SCHEMA)
                .set(TIME, times)
                .set(KEY, KEYS.stream().map(engine::symbol).toArray(Symbol[]::new), keys)
                .set(
                        VENUE,
                        Arrays.stream(venues)
                                .mapToObj(i -> engine.symbol(VENUES.get(i)))
                                .toArray(Symbol[]::new))
                .set(SIZE, sizes)
                .set(RATIO, ratios)
                .set(BUY, buys)
                .set(PRICE, prices)
                .set(WIDE, sizes);
        SCHEMA.columns().forEach(column -> arrays.setNulls(column, nulls[column.index()]));
        return arrays;
    }

    private void assertSameAsStrings(int batchRows, Consumer<Engine> feed) {
        Lines counts = Lines.of(
                "counts",
                source.keyBy("key", "venue")
                        .window(Ticks.tumbling(300))
                        .aggregate(
                                Aggregates.count(),
                                Aggregates.sum("wide").as("wide"),
                                Aggregates.countDistinct("ratio").as("ratios")));
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            setOneByOne(engine, WriterInputsTest::asString, 0, ROWS);
            engine.finish();
        }
        List<String> rows = List.copyOf(out.lines);
        List<String> results = List.copyOf(counts.lines);
        assertThat(rows).hasSize(ROWS);
        try (Engine engine =
                Engines.plain(pipeline, 3).batchRows(batchRows).directory(dir).start()) {
            feed.accept(engine);
            engine.finish();
        }
        out.assertAre(rows);
        counts.assertAre(results);
        Lines.assertSame(Lines.ofJournal(dir), rows);
    }

    private static byte[] within(String text) {
        return ("\0\0\0" + text + "\0").getBytes(StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"symbol", "heap", "direct", "agrona", "mixed"})
    void everyWayToSetTextGivesTheSameRows(String way) {
        ByteBuffer direct = ByteBuffer.allocateDirect(100);
        List<String> ways = List.of("symbol", "heap", "direct", "agrona", "string");
        Random random = new Random(4);
        TextSetter setter = (engine, writer, column, text) -> {
            byte[] bytes = within(text);
            switch (way.equals("mixed") ? ways.get(random.nextInt(ways.size())) : way) {
                case "symbol" -> writer.set(column, engine.symbol(text));
                case "heap" ->
                    writer.set(
                            column, ByteBuffer.wrap(bytes).position(1).slice().asReadOnlyBuffer(), 2, bytes.length - 4);
                case "direct" -> {
                    writer.set(column, direct.clear().put(bytes), 3, bytes.length - 4);
                    assertThat(direct.position()).isEqualTo(bytes.length);
                }
                case "agrona" -> writer.set(column, new UnsafeBuffer(bytes, 1, bytes.length - 1), 2, bytes.length - 4);
                default -> writer.set(column, text);
            }
        };
        assertSameAsStrings(100, engine -> setOneByOne(engine, setter, 0, ROWS));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 1024, 5000})
    void arraysOfEveryTypeGiveTheSameRowsWhateverTheBatch(int batchRows) {
        assertSameAsStrings(batchRows, engine -> engine.writer(source).append(arrays(engine), 0, ROWS));
    }

    @Test
    void arraysAndSingleRowsShareABatch() {
        assertSameAsStrings(64, engine -> {
            RowWriter writer = engine.writer(source);
            ColumnArrays arrays = arrays(engine);
            for (int i = 0; i < ROWS; i += 25) {
                fill(engine, writer, WriterInputsTest::asString, i).append();
                writer.set(KEY, "discarded").set(SIZE, 1).discard();
                writer.append(arrays, i + 1, 0);
                writer.append(arrays, i + 1, 24);
            }
        });
    }

    @Test
    void aTableOfSymbolsIsReadAndCheckedAgainAtEachAppend() {
        List<String> seen = new ArrayList<>();
        source.to("venues", row -> seen.add(row.get(VENUE)));
        try (Engine engine = Engines.plain(pipeline, 0).start();
                Engine other = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source);
            Symbol[] table = {engine.symbol("a"), engine.symbol("b"), null};
            int[] indexes = {1, 0, 1};
            ColumnArrays arrays = ColumnArrays.of(SCHEMA).set(TIME, times).set(VENUE, table, indexes);
            writer.append(arrays, 0, 3);
            for (Symbol unfit : Arrays.asList(null, other.symbol("b"), engine.symbol("too long"))) {
                table[1] = unfit;
                assertThatThrownBy(() -> writer.append(arrays, 0, 3)).isInstanceOf(IllegalArgumentException.class);
            }
            table[1] = engine.symbol("c");
            writer.append(arrays, 0, 3);
            for (int unfit : new int[] {-1, 2, 3}) {
                indexes[2] = unfit;
                assertThatThrownBy(() -> writer.append(arrays, 0, 3)).hasMessageContaining("Row 2 has no symbol");
            }
            arrays.set(VENUE, new Symbol[] {table[0]}, indexes);
            assertThatThrownBy(() -> writer.append(arrays, 0, 1)).hasMessageContaining("Row 0 has no symbol");
            engine.finish();
        }
        assertThat(seen).containsExactly("b", "a", "b", "c", "a", "c");
    }

    @Test
    void whatArraysHoldUnderANullIsNotChecked() {
        assertSameAsStrings(1024, engine -> {
            for (int i = 0; i < ROWS; i++) {
                prices[i] = nulls[PRICE.index()][i] ? Long.MIN_VALUE : prices[i];
                keys[i] = nulls[KEY.index()][i] ? -1 : keys[i];
            }
            engine.writer(source).append(arrays(engine), 0, ROWS);
        });
    }

    @Test
    void oneBadValueAfterSeveralBatchesRefusesAllTheRows() {
        try (Engine engine = Engines.plain(pipeline, 0).batchRows(10).start();
                Engine other = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source);
            Symbol[] one = {engine.symbol("a")};
            boolean[] lastIsNull = new boolean[100];
            lastIsNull[99] = true;
            Map<String, UnaryOperator<ColumnArrays>> faults = new LinkedHashMap<>();
            faults.put("10000.00 does not fit column 'price'", a -> a.set(PRICE, lastIs(1_000_000)));
            faults.put("-10000.00 does not fit column 'price'", a -> a.set(PRICE, lastIs(-1_000_000)));
            faults.put("needs a time", a -> a.set(TIME, lastIs(Long.MAX_VALUE)));
            faults.put("in column 'time'", a -> a.setNulls(TIME, lastIsNull));
            faults.put("A row needs", a -> ColumnArrays.of(SCHEMA).set(SIZE, sizes));
            faults.put(
                    "at index 1",
                    a -> a.set(
                            KEY,
                            one,
                            Arrays.stream(lastIs(1)).mapToInt(i -> (int) i).toArray()));
            faults.put("Row 99 has no symbol", a -> a.set(KEY, lastIs(one[0], null)));
            faults.put("another engine", a -> a.set(KEY, lastIs(one[0], other.symbol("a"))));
            faults.put("does not fit column 'venue'", a -> a.set(VENUE, lastIs(one[0], engine.symbol("12345"))));
            faults.put("'size' has 99 values", a -> a.set(SIZE, new long[99]));
            faults.put("'buy' has 99 values", a -> a.setNulls(BUY, new boolean[99]));
            faults.put(
                    "These arrays are of the schema",
                    a -> ColumnArrays.of(Ticks.SCHEMA).set(Ticks.TIME, times));
            faults.forEach((message, fault) -> assertThatThrownBy(
                            () -> writer.append(fault.apply(arrays(engine)), 0, 100))
                    .isInstanceOfAny(IllegalArgumentException.class, IndexOutOfBoundsException.class)
                    .hasMessageContaining(message));
            assertThatThrownBy(() -> writer.append(arrays(engine), -1, 5))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> writer.append(arrays(engine), 5, -1))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            writer.set(TIME, 0).publish();
        }
        assertThat(out.lines).containsExactly("0" + ",null".repeat(8));
    }

    private static long[] lastIs(long value) {
        long[] values = new long[100];
        values[99] = value;
        return values;
    }

    private static Symbol[] lastIs(Symbol others, Symbol last) {
        Symbol[] symbols = new Symbol[100];
        Arrays.fill(symbols, others);
        symbols[99] = last;
        return symbols;
    }

    @Test
    void arraysAreRefusedWhileARowIsHalfFilledAndThatRowIsKept() {
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source).set(KEY, "half");
            assertThatThrownBy(() -> writer.append(arrays(engine), 0, 1))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("being filled");
            writer.set(TIME, 0).publish();
        }
        assertThat(out.lines).containsExactly("0,half" + ",null".repeat(7));
    }

    @Test
    void aWriterWithAPositionSendsArraysAtOnceAndOnlyIfTheyFitOneBatch() {
        try (Engine engine = Engines.plain(pipeline, 0).batchRows(10).start()) {
            Lane lane = engine.lane(source);
            long[] position = {1};
            RowWriter writer = lane.writer(into -> into.putLong(position[0]));
            writer.set(TIME, 0).append();
            assertThatThrownBy(() -> writer.append(arrays(engine), 0, 10)).hasMessageContaining("room for 9, not 10");
            assertThat(lane.position()).isEmpty();
            position[0] = 4;
            writer.append(arrays(engine), 0, 3);
            position[0] = 5;
            writer.flush();
            assertThat(lane.position().map(ByteBuffer::getLong)).contains(4L);
            assertThat(out.lines).hasSize(4);
        }
    }

    @Test
    void aSymbolIsRefusedWhereItsTextWouldBe() {
        try (Engine engine = Engines.plain(pipeline, 0).start();
                Engine other = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source).set(TIME, 0).set(VENUE, engine.symbol("kept"));
            assertThatThrownBy(() -> engine.symbol("a\0b")).hasMessageContaining("NUL");
            assertThatThrownBy(() -> engine.symbol("\ud83d")).hasMessageContaining("well-formed");
            assertThatThrownBy(() -> engine.symbol("€".repeat(22))).hasMessageContainingAll("at most 64", "has 66");
            assertThatThrownBy(() -> writer.set(VENUE, engine.symbol("€€")))
                    .hasMessageContainingAll("6 bytes", "'venue'");
            assertThatThrownBy(() -> writer.set(VENUE, other.symbol("kept"))).hasMessageContaining("another engine");
            assertThatThrownBy(() -> writer.set(Ticks.KEY, engine.symbol("a")))
                    .hasMessageContaining("is of the schema");
            assertThat(engine.symbol("kept"))
                    .hasToString("kept")
                    .isEqualTo(engine.symbol("kept"))
                    .isNotEqualTo(other.symbol("kept"))
                    .isNotEqualTo(engine.symbol("a"));
            writer.publish();
        }
        assertThat(out.lines).containsExactly("0,null,kept" + ",null".repeat(6));
    }

    @Test
    void bytesOfABufferAreRefusedIfTheyAreOutOfRangeOrNotTextThatFits() {
        byte[] bytes = new byte[5000];
        Arrays.fill(bytes, (byte) 'a');
        bytes[0] = 0;
        bytes[1] = (byte) 0xC3;
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source);
            List<BiConsumer<Integer, Integer>> setters = List.of(
                    (index, length) -> writer.set(VENUE, ByteBuffer.wrap(bytes), index, length),
                    (index, length) -> writer.set(VENUE, new UnsafeBuffer(bytes), index, length));
            for (BiConsumer<Integer, Integer> set : setters) {
                assertThatThrownBy(() -> set.accept(0, 1)).hasMessageContaining("NUL");
                assertThatThrownBy(() -> set.accept(1, 2)).hasMessageContaining("well-formed");
                assertThatThrownBy(() -> set.accept(2, 5)).hasMessageContaining("has 5 bytes");
                assertThatThrownBy(() -> set.accept(2, 4998)).hasMessageContaining("has 4998 bytes");
                assertThatThrownBy(() -> set.accept(4999, 2)).isInstanceOf(IndexOutOfBoundsException.class);
                assertThatThrownBy(() -> set.accept(2, -1)).isInstanceOf(IndexOutOfBoundsException.class);
            }
        }
    }

    @Test
    void aSymbolOfOneSourceJoinsTheSameTextOfAnother() {
        Source left = WideTick.source(pipeline, "l", 0);
        Source right = Ticks.source(pipeline, "r", 0);
        Lines joined = Lines.of("joined", left.keyBy("key").join(right.keyBy("key"), Join.asOf()));
        try (Engine engine = Engines.plain(pipeline, 3).start()) {
            RowWriter lefts = engine.writer(left);
            RowWriter rights = engine.writer(right);
            Ticks.fill(rights, 1, "a", 10).publish();
            Ticks.fill(rights, 1, "", 20).set(Ticks.KEY, engine.symbol("b")).publish();
            new WideTick(2, "", 1L)
                    .fill(lefts)
                    .set(WideTick.KEY, engine.symbol("a"))
                    .publish();
            new WideTick(3, "", 2L)
                    .fill(lefts)
                    .set(WideTick.KEY, engine.symbol("b"))
                    .publish();
            WideTick.send(lefts, List.of(new WideTick(4, "b", 3L), new WideTick(5, "x".repeat(70), 4L)));
            engine.finish();
        }
        assertThat(joined.lines)
                .containsExactly("2,a,1,1,10", "3,b,2,1,20", "4,b,3,1,20", "5," + "x".repeat(70) + ",4,null,null");
    }

    @Test
    void nothingIsAllocatedForARowFromArraysSymbolsOrBuffers() {
        Pipeline quiet = Pipeline.create();
        Source counted = quiet.source("p", SCHEMA, Ticks.time(10_000));
        long[] results = {0};
        counted.to("out", row -> results[0]++);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Engine engine = Engines.plain(quiet, 0).start()) {
            RowWriter writer = engine.writer(counted);
            ColumnArrays arrays = arrays(engine);
            Symbol symbol = engine.symbol("a");
            ByteBuffer buffer = ByteBuffer.wrap(within("€"));
            UnsafeBuffer agrona = new UnsafeBuffer(buffer);
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 4; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < ROWS; i++) {
                    writer.append(arrays, i % 2000, 5);
                    writer.set(TIME, 0)
                            .set(KEY, symbol)
                            .set(VENUE, buffer, 3, 3)
                            .append();
                    writer.set(TIME, 0).set(KEY, agrona, 3, 3).append();
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            writer.flush();
            assertThat(results[0]).isEqualTo(4L * 7 * ROWS);
            assertThat(least).isLessThan(ROWS);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 40_000})
    void aLargeTableOfSymbolsIsCheckedLikeASmallOne(int badIndex) {
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            Symbol[] table = new Symbol[40_000];
            Arrays.setAll(table, i -> i == 0 ? null : engine.symbol("s" + i));
            int[] indexes = {39_999, 7, badIndex};
            ColumnArrays rows = ColumnArrays.of(SCHEMA).set(TIME, times).set(KEY, table, indexes);
            RowWriter writer = engine.writer(source);

            assertThatThrownBy(() -> writer.append(rows, 0, 3)).hasMessageContaining("Row 2 has no symbol");
            writer.append(rows, 0, 2);
            engine.finish();
        }
        assertThat(out.lines).map(line -> line.split(",", -1)[1]).containsExactly("s39999", "s7");
    }
}
