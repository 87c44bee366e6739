package io.millrace.connectors.internal.chronicle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.sun.management.ThreadMXBean;
import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.wire.DocumentContext;
import net.openhft.chronicle.wire.Wire;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows into and out of real queues, through engines. */
class QueueRowsTest {
    private static final long NOON = 1_704_196_800_000_000_000L;
    private static final Schema EVERY_TYPE = Schema.builder()
            .timestamp("time")
            .timestamp("other")
            .int64("count")
            .float64("ratio")
            .bool("buy")
            .decimal("price", 18, 4)
            .decimal("wide", 38, 20)
            .column("floating", ColumnType.DECFLOAT)
            .text("symbol", 16)
            .text("a_name_of_more_than_thirty_two_bytes", 4096)
            .build();

    @TempDir
    Path dir;

    private final List<List<Object>> rows = new ArrayList<>();
    private final List<Reject> rejects = new ArrayList<>();

    private Path queue() {
        return dir.resolve("queue");
    }

    private String address(String option) {
        return "chronicle://" + queue() + option;
    }

    private RowInput.Builder whole() {
        return RowInput.builder().from(address("?until=end"));
    }

    private static List<Object> valuesOf(Row row) {
        return row.schema().columns().stream()
                .map(column -> valueOf(row, column))
                .toList();
    }

    private static Object valueOf(Row row, Column column) {
        return row.isNull(column)
                ? null
                : switch (column.type().family()) {
                    case TIMESTAMP -> row.get((TimestampColumn) column);
                    case INT64 -> row.get((Int64Column) column);
                    case FLOAT64 -> row.get((Float64Column) column);
                    case BOOL -> row.get((BoolColumn) column);
                    case DECIMAL ->
                        row.get((DecimalColumn) column).stripTrailingZeros().toPlainString();
                    case TEXT -> row.get((TextColumn) column);
                };
    }

    /** Reads to the input's end, or until a row says to stop. */
    private Schema read(RowInput.Builder builder, Path directory, Predicate<Row> isLast) {
        try (RowInput input = builder.open()) {
            Pipeline pipeline = Pipeline.create();
            Source source = pipeline.source(
                    "in", input.schema(), input.timeColumn().map(EventTime::of).orElseGet(EventTime::ingest));
            source.to("rows", row -> {
                rows.add(valuesOf(row));
                if (isLast.test(row)) {
                    input.stop();
                }
            });
            source.rejectsTo("rejects", rejects::add);
            EngineBuilder settings = Engine.builder(pipeline).workers(0);
            try (Engine engine = (directory == null ? settings : settings.directory(directory)).start()) {
                input.pump(engine, source);
            }
            return input.schema();
        }
    }

    private Schema read(RowInput.Builder builder) {
        return read(builder, null, row -> false);
    }

    private static void fill(RowWriter row, Random random, int number) {
        double[] doubles = {
            -0.0,
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            Double.MIN_VALUE,
            Double.MAX_VALUE,
            0.1 + 0.2,
            Double.longBitsToDouble(random.nextLong())
        };
        long[] longs = {Long.MAX_VALUE, Long.MIN_VALUE + 1, 0, -1, random.nextLong()};
        row.set(EVERY_TYPE.timestamp("time"), NOON + number)
                .set(EVERY_TYPE.timestamp("other"), longs[random.nextInt(longs.length)])
                .set(EVERY_TYPE.int64("count"), number == 0 ? Long.MIN_VALUE : longs[random.nextInt(longs.length)])
                .set(EVERY_TYPE.float64("ratio"), doubles[random.nextInt(doubles.length)])
                .set(EVERY_TYPE.bool("buy"), random.nextBoolean())
                .set(EVERY_TYPE.decimal("price"), random.nextLong(-999_999_999_999_999_999L, 999_999_999_999_999_999L))
                .set(EVERY_TYPE.decimal("wide"), new BigDecimal(new BigInteger(126, random), 20))
                .set(EVERY_TYPE.decimal("floating"), BigDecimal.valueOf(random.nextLong(), random.nextInt(38)))
                .set(
                        EVERY_TYPE.text("symbol"),
                        List.of("AAPL", "é€😀", "null", " a ", "").get(random.nextInt(5)))
                .set(EVERY_TYPE.text("a_name_of_more_than_thirty_two_bytes"), "😀b".repeat(1 + random.nextInt(800)));
        EVERY_TYPE.columns().stream()
                .skip(1)
                .filter(column -> number > 0 && random.nextInt(5) == 0)
                .forEach(row::setNull);
    }

    private static void write(Consumer<Source> sinks, int count) {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("in", EVERY_TYPE, EventTime.of("time"));
        sinks.accept(source);
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            Random random = new Random(19);
            for (int number = 0; number < count; number++) {
                fill(writer, random, number);
                writer.append();
            }
            writer.flush();
            engine.finish();
        }
    }

    @Test
    void everyTypeKeepsItsValueForAStockTailerAndForTheNextJob() {
        List<List<Object>> written = new ArrayList<>();
        write(
                source -> {
                    source.to("model", row -> written.add(valuesOf(row)));
                    source.toBatches("queue", RowOutput.queue(queue()).batches(EVERY_TYPE));
                },
                300);

        assertThat(StockQueue.<List<Object>>read(queue(), wire -> {
                    Map<String, Object> fields = StockQueue.fields(wire);
                    assertThat(fields.keySet())
                            .containsExactlyElementsOf(EVERY_TYPE.columns().stream()
                                    .map(Column::name)
                                    .toList());
                    return new ArrayList<>(fields.values());
                }))
                .isEqualTo(written);

        assertThat(queue().resolve("millrace.files")).content().contains(SingleChronicleQueue.SUFFIX);
        assertThat(read(whole())).isEqualTo(EVERY_TYPE);
        assertThat(rejects).isEmpty();
        assertThat(rows).isEqualTo(written);
    }

    @Test
    void aKindIsAFieldAndADecimalCanBeReadAsANumber() {
        write(source -> source.to("queue", RowOutput.queue(address("")).rowsWithKind(EVERY_TYPE)), 1);
        assertThat(StockQueue.read(queue(), StockQueue::fields).get(0)).contains(entry("kind", "result"));
        BigDecimal exact = StockQueue.read(queue(), wire -> wire.read("price").object(BigDecimal.class))
                .get(0);
        assertThat(StockQueue.read(queue(), wire -> wire.read("price").float64()))
                .containsExactly(exact.doubleValue());
    }

    @Test
    void writingARowAllocatesNothing() throws IOException {
        Sink<RowBatch> sink = RowOutput.queue(queue()).batches(EVERY_TYPE);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int count = 4_000;
        AtomicLong allocatedBytes = new AtomicLong();
        sink.open(SinkPosition.BEGINNING);
        write(
                source -> source.toBatches("queue", batch -> {
                    for (int round = 0; round < 2; round++) {
                        long before = threads.getCurrentThreadAllocatedBytes();
                        for (int i = 0; i < count; i++) {
                            sink.accept(batch);
                        }
                        allocatedBytes.set(threads.getCurrentThreadAllocatedBytes() - before);
                    }
                }),
                1);
        sink.close();
        assertThat(allocatedBytes.get()).isLessThan(4L * count);
    }

    private static Consumer<Wire> trade(long number, double price) {
        return wire -> wire.write("time")
                .int64(NOON / 1_000_000 + number)
                .write("symbol")
                .text("A")
                .write("price")
                .float64(price)
                .write("id")
                .int64(number);
    }

    private void appendTrades(long from, long to) {
        StockQueue.append(
                queue(),
                LongStream.range(from, to)
                        .mapToObj(number -> trade(number, 100))
                        .toList());
    }

    @Test
    void columnsAreFoundOrDeclaredAndUnreadableDocumentsAreRejects() {
        StockQueue.append(
                queue(),
                List.of(
                        trade(0, 100),
                        wire -> wire.bytes().writeLong(0x0102),
                        wire -> wire.write("time").text("soon").write("id").int64(7),
                        trade(1, 110.2578125)));

        assertThat(read(whole()).columns()).extracting(Column::name).containsExactly("time", "symbol", "price", "id");
        assertThat(rows)
                .containsExactly(List.of(NOON, "A", "100", 0L), List.of(NOON + 1_000_000, "A", "110.2578125", 1L));
        assertThat(rejects).extracting(Reject::text).containsExactly("0201000000000000", "{time: soon, id: 7}");
        assertThat(rejects.get(0).input()).startsWith(address(" index 0x"));

        rows.clear();
        read(whole().schema(Schema.builder()
                .timestamp("time")
                .float64("price")
                .int64("absent")
                .build()));
        assertThat(rows)
                .containsExactly(Arrays.asList(NOON, 100.0, null), Arrays.asList(NOON + 1_000_000, 110.2578125, null));
        assertThatThrownBy(() -> read(whole().strict()))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("no self-describing document");
    }

    @Test
    void theEventsOfAMethodWriterAreRows() {
        StockQueue.append(queue(), List.of(wire -> {
            wire.writeEventName("history")
                    .marshallable(history -> history.write("sources").int64(1));
            wire.writeEventName("trade")
                    .typePrefix("com.example.NoSuchClass")
                    .marshallable(trade -> trade.write("time")
                            .zonedDateTime(Instant.EPOCH.plusNanos(NOON).atZone(ZoneId.of("Europe/Berlin")))
                            .write("bid")
                            .marshallable(bid -> bid.write("px").float64(1.25))
                            .write("levels")
                            .sequence(levels -> {
                                levels.int32(4);
                                levels.int32(5);
                            }));
        }));
        assertThat(read(whole()).columns())
                .extracting(Column::name)
                .containsExactly("event", "time", "bid.px", "levels.0", "levels.1");
        assertThat(rows).containsExactly(List.of("trade", NOON, "1.25", 4L, 5L));
    }

    @Test
    void anyBytesGiveARowOrAReject() {
        appendTrades(0, 1);
        byte[] sound =
                StockQueue.read(queue(), wire -> wire.bytes().toByteArray()).get(0);
        Random random = new Random(19);
        StockQueue.append(
                queue(),
                IntStream.range(0, 2000)
                        .<Consumer<Wire>>mapToObj(number -> wire -> {
                            byte[] bytes = Arrays.copyOf(sound, 1 + random.nextInt(sound.length + 8));
                            for (int changes = random.nextInt(3); changes > 0; changes--) {
                                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(0x80, 0x100);
                            }
                            wire.bytes().write(bytes);
                        })
                        .toList());
        read(whole().schema(Schema.builder().text("symbol", 16).float64("price").build()));
        assertThat(rows.size() + rejects.size()).isEqualTo(2001);
    }

    @Test
    void aDecoderMakesRowsOfBytes() {
        Schema ticks = Schema.builder()
                .timestamp("time")
                .text("symbol", 8)
                .decimal("price", 18, 2)
                .build();
        StockQueue.append(
                queue(),
                List.of(
                        wire -> wire.bytes()
                                .writeByte((byte) 'T')
                                .writeLong(NOON)
                                .writeLong(1234),
                        wire -> wire.bytes().writeByte((byte) 'H'),
                        wire -> wire.bytes().writeByte((byte) 'T')));
        assertThatThrownBy(() -> whole().open())
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining("DocumentDecoder");

        Schema found = read(RowInput.builder().fromQueue(address("?until=end"), ticks, (document, row) -> {
            if (document.get() != 'T') {
                return false;
            }
            row.set(ticks.timestamp("time"), document.getLong())
                    .set(ticks.text("symbol"), "€😀")
                    .set(ticks.decimal("price"), document.getLong());
            return true;
        }));
        assertThat(found).isEqualTo(ticks);
        assertThat(rows).containsExactly(List.of(NOON, "€😀", "12.34"));
        assertThat(rejects)
                .singleElement()
                .satisfies(reject -> assertThat(reject.cause()).contains("BufferUnderflowException"));
    }

    private static long idOf(Row row) {
        return row.get(row.schema().int64("id"));
    }

    @Test
    void aRestartedRunReadsHistoryAndThenFollowsWithNothingLostOrRepeated() throws IOException {
        Path run = dir.resolve("run");
        appendTrades(0, 12_000);
        RowInput.Builder live = RowInput.builder().from(address(""));
        read(live, run, row -> idOf(row) == 1500);
        assertThat(rows.size()).isLessThan(12_000);
        read(live, run, row -> {
            if (idOf(row) == 11_999) {
                appendTrades(12_000, 12_010);
            }
            return idOf(row) == 12_009;
        });
        assertThat(rows)
                .extracting(row -> row.get(3))
                .isEqualTo(LongStream.range(0, 12_010).boxed().toList());

        Files.move(queue(), dir.resolve("old"));
        appendTrades(5, 12_020);
        assertThatThrownBy(() -> read(live, run, row -> true))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("no longer has the last document");
    }

    @Test
    void aFollowerReadsOnAsASmallFileGrowsAndRolls() {
        AtomicLong nowMillis = new AtomicLong(System.currentTimeMillis());
        try (ChronicleQueue queue = ChronicleQueue.singleBuilder(queue())
                        .blockSize(256 << 10)
                        .timeProvider(nowMillis::get)
                        .build();
                ExcerptAppender appender = queue.createAppender()) {
            LongConsumer append = number -> {
                try (DocumentContext document = appender.writingDocument()) {
                    trade(number, 100).accept(document.wire());
                    document.wire().write("padding").bytes(new byte[9000]);
                }
            };
            append.accept(0);
            read(RowInput.builder().from(address("")), null, row -> {
                nowMillis.addAndGet(idOf(row) == 300 ? 3 * 86_400_000 : 0);
                if (idOf(row) < 400) {
                    append.accept(idOf(row) + 1);
                }
                return idOf(row) == 400;
            });
        }
        assertThat(rows).hasSize(401);
    }

    @Test
    void damageThatHidesLaterDocumentsIsAnError() throws IOException {
        appendTrades(0, 600);
        StockQueue.overwrite(
                StockQueue.files(queue()).get(0), StockQueue.offsets(queue()).get(100), new byte[Integer.BYTES]);
        for (String option : List.of("?until=end", "")) {
            assertThatThrownBy(() -> read(RowInput.builder().from(address(option))))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("damaged after index");
        }
    }

    /** A file with one trade for each of some days, as a job's writer or another program's leaves them. */
    private List<Path> appendDays(boolean listed, int... days) throws IOException {
        for (int day : days) {
            try (ChronicleQueue queue = ChronicleQueue.singleBuilder(queue())
                            .timeProvider(() -> NOON / 1_000_000 + day * 86_400_000L)
                            .build();
                    ExcerptAppender appender = queue.createAppender();
                    DocumentContext document = appender.writingDocument()) {
                trade(day, 100).accept(document.wire());
            }
            if (listed) {
                QueueFiles.list(queue());
            }
        }
        return StockQueue.files(queue());
    }

    @Test
    void aFileThatIsMissingFromTheMiddleIsAnErrorUnlikeAQuietDayOrAnOldFile() throws IOException {
        List<Path> files = appendDays(true, 0, 1, 4, 5);
        Files.delete(files.get(0));
        read(whole());
        assertThat(rows).extracting(row -> row.get(3)).containsExactly(1L, 4L, 5L);

        Files.delete(files.get(2));
        assertThatThrownBy(() -> read(whole()))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("lost its file " + files.get(2).getFileName());
        Files.delete(queue().resolve("millrace.files"));
        rows.clear();
        read(whole());
        assertThat(rows).extracting(row -> row.get(3)).containsExactly(1L, 5L);
    }

    @Test
    void aFileThatIsDeletedAheadOfAReaderIsAnError() throws IOException {
        List<Path> files = appendDays(false, 0, 1, 2);
        QueueFiles seen = new QueueFiles(QueueAddress.parse(address("")));
        try (ChronicleQueue queue = StockQueue.open(queue());
                QueueCursor cursor = new QueueCursor(queue)) {
            cursor.next();
            seen.follow(cursor);
            Files.delete(files.get(1));
            assertThat(cursor.next()).isTrue();
            assertThatThrownBy(() -> seen.follow(cursor))
                    .hasMessageContaining("lost its file " + files.get(1).getFileName());
        }
    }

    @Test
    void aMissingQueueOrAWrongOptionIsRefused() {
        assertThatThrownBy(this::whole)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("no Chronicle queue at " + queue());
        assertThat(queue()).doesNotExist();
        assertThatThrownBy(() -> RowInput.builder().from(address("?append"))).hasMessageContaining("?until=end");
        assertThatThrownBy(() -> RowOutput.queue(address("?until=end"))).hasMessageContaining("?append");
        assertThatThrownBy(() -> RowOutput.queue("chronicle://")).hasMessageContaining("names no queue");
    }
}
