package io.millrace.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.JournalReader;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.InputConnector;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.extension.Reject;
import io.millrace.extension.RowFilter;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that a program adds through the public interface, and the journal, which comes in by the same way. */
class ConnectorTest {
    private static final Schema TICKS = Schema.builder()
            .timestamp("ts")
            .text("ticker", 8)
            .decimal("px", 9, 2)
            .int64("qty")
            .float64("score")
            .bool("odd")
            .build();
    private static final ColumnSelection TRADES = ColumnSelection.of(Role.SYMBOL, Role.PRICE, Role.SIZE);
    private static final long START_NANOS = 1_704_187_800_000_000_000L;
    private static final int BATCH_ROWS = 700;

    @TempDir
    Path folder;

    private final List<String> rows = new ArrayList<>();
    private final List<Reject> rejects = new ArrayList<>();
    private ByteBuffer endPosition;

    /** Made-up ticks, whose size is their number from 1. */
    private static final class Ticks implements BatchSource {
        final Set<String> decodedLate = new TreeSet<>();
        final List<Integer> starts = new ArrayList<>();
        int count;
        boolean live;
        boolean hasPosition = true;
        int faulty = -1;
        long cents = 1050;
        String ticker = "A";
        int firstPosition;

        Ticks(int count) {
            this.count = count;
        }

        @Override
        public String name() {
            return "ticks";
        }

        @Override
        public boolean isLive() {
            return live;
        }

        @Override
        public Schema schema() {
            return TICKS;
        }

        @Override
        public BatchReader read(ByteBuffer position) {
            starts.add(position.hasRemaining() ? position.getInt() : 0);
            return new BatchReader() {
                private int first;
                private int next = starts.get(starts.size() - 1);

                @Override
                public int next() {
                    first = next;
                    next = Math.min(count, first + BATCH_ROWS);
                    return next > first || live ? next - first : END;
                }

                @Override
                public void position(ByteBuffer into) {
                    if (hasPosition && next >= firstPosition) {
                        into.putInt(next);
                    }
                }

                @Override
                public String fault(int row) {
                    return first + row == faulty ? "has a wrong checksum" : null;
                }

                private int decode(Column column, int row) {
                    if (first + row > 15_000) {
                        decodedLate.add(column.name());
                    }
                    return first + row;
                }

                @Override
                public long getLong(Column column, int row) {
                    int number = decode(column, row);
                    return switch (column.name()) {
                        case "ts" -> START_NANOS + number;
                        case "px" -> cents;
                        case "qty" -> number + 1;
                        default -> number % 2;
                    };
                }

                @Override
                public double getDouble(Column column, int row) {
                    return decode(column, row) + 0.1;
                }

                @Override
                public ByteBuffer getText(Column column, int row) {
                    decode(column, row);
                    return UTF_8.encode(ticker);
                }

                @Override
                public void close() {}
            };
        }
    }

    /** Runs in a directory, or in memory if that is null, and stops at a count of rows in the journal. */
    private boolean run(RowInput.Builder builder, Path directory, int stopAt) {
        rows.clear();
        try (RowInput input = builder.open()) {
            Pipeline pipeline = Pipeline.create();
            Source source = pipeline.source(
                    "trades", input.schema(), EventTime.of(input.timeColumn().orElseThrow()));
            source.to("rows", row -> {
                rows.add(row.toString());
                if (rows.size() == stopAt) {
                    input.stop();
                }
            });
            source.rejectsTo("rejects", rejects::add);
            EngineBuilder engines = Engine.builder(pipeline).workers(0);
            try (Engine engine = (directory == null ? engines : engines.directory(directory)).start()) {
                boolean ended = input.pump(engine, source);
                engine.drain();
                if (ended) {
                    endPosition =
                            engine.boundedLane(source, "input-1").position().orElseThrow();
                }
                return ended;
            }
        }
    }

    private static RowInput.Builder trades(InputSource source) {
        return RowInput.builder().from(source).select(TRADES);
    }

    private static List<Long> journaledSizes(Path directory) {
        List<Long> sizes = new ArrayList<>();
        try (JournalReader journal = JournalReader.open(directory)) {
            while (journal.next()) {
                for (int row = 0; row < journal.rowCount(); row++) {
                    sizes.add(journal.row(row)
                            .get(journal.row(row).schema().decimal("size"))
                            .longValueExact());
                }
            }
        }
        return sizes;
    }

    private static List<Long> oneTo(int count) {
        return LongStream.rangeClosed(1, count).boxed().toList();
    }

    @Test
    void rolesAreFoundAmongTypedColumnsAndNoOtherIsDecoded() {
        Ticks ticks = new Ticks(20_000);
        assertThat(run(trades(ticks), null, -1)).isTrue();
        assertThat(rows).hasSize(20_000).startsWith("{time=2024-01-02T09:30:00Z, symbol=A, price=10.5, size=1}");
        assertThat(ticks.decodedLate).containsExactly("px", "qty", "ticker", "ts");
    }

    @Test
    void everyTypeArrivesAsItIsAndOptionsApply() {
        ReadOptions options = ReadOptions.NONE.with(ReadOption.PRICE_FACTOR, new BigDecimal("0.01"));
        run(RowInput.builder().from(new Ticks(2)).options(options), null, -1);
        assertThat(rows)
                .endsWith("{ts=2024-01-02T09:30:00.000000001Z, ticker=A, px=0.105, qty=2, score=1.1, odd=true}");

        run(
                trades(new Ticks(2))
                        .options(
                                ReadOptions.NONE.with(ReadOption.PRICE, "score").with(ReadOption.SYMBOL, "ticker,qty")),
                null,
                -1);
        assertThat(rows).last().asString().endsWith("symbol=A.2, price=1.1, size=2}");
    }

    @Test
    void aTypedColumnOfWholeNumbersOrdersRows() {
        run(trades(new Ticks(3)).options(ReadOptions.NONE.with(ReadOption.SEQUENCE, "qty")), folder, -1);
        assertThat(journaledSizes(folder)).isEqualTo(oneTo(3));
    }

    @Test
    void aConditionSeesTypedColumnsThatTheSourceLacks() {
        InputCondition isOdd = new InputCondition() {
            @Override
            public String text() {
                return "odd";
            }

            @Override
            public boolean suits(Schema columns) {
                return columns.has("odd");
            }

            @Override
            public RowFilter filter(Schema columns, boolean value) {
                return row -> row.get(columns.bool("odd")) == value;
            }
        };
        ReadOptions ownSizes = ReadOptions.NONE.with(ReadOption.SIZE_IS, SizeMeaning.NET);
        run(trades(new Ticks(6)).select(TRADES.checked()).options(ownSizes).where(isOdd), folder, -1);
        assertThat(journaledSizes(folder)).containsExactly(2L, 4L, 6L);
    }

    @Test
    void aFaultyRowAndAValueThatDoesNotFitAreRejected() {
        Ticks ticks = new Ticks(10);
        ticks.faulty = 1;
        run(trades(ticks).type("size", ColumnType.decimal(1, 0)), null, -1);
        assertThat(rows).hasSize(8);
        assertThat(rejects).extracting(Reject::line).containsExactly(2L, 10L);
        assertThat(rejects.get(0).cause()).isEqualTo("the row has a wrong checksum");
        assertThat(rejects.get(0).text()).isEqualTo("1704187800000000001,A,10.50,2,1.1,true");
        assertThat(rejects.get(1).cause()).startsWith("'10' does not fit decimal(1,0)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunThatStoppedWithinABatchResumesWithEachRowOnce(boolean hasPosition) {
        Ticks ticks = new Ticks(5_000);
        ticks.hasPosition = hasPosition;
        for (int stop = 0; stop < 2; stop++) {
            assertThat(run(trades(ticks), folder, 1)).isFalse();
        }
        assertThat(run(trades(ticks), folder, -1)).isTrue();
        assertThat(journaledSizes(folder)).isEqualTo(oneTo(5_000));
        assertThat(ticks.starts.get(ticks.starts.size() - 1)).isEqualTo(hasPosition ? 2 * BATCH_ROWS : 0);
    }

    @Test
    void aSourceThatHasChangedOrShrunkIsRefused() {
        Ticks ticks = new Ticks(5_000);
        ticks.hasPosition = false;
        run(trades(ticks), folder.resolve("a"), 1);
        ticks.cents++;
        assertThatThrownBy(() -> run(trades(ticks).type("price", ColumnType.decimal(18, 1)), folder.resolve("a"), -1))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("differs on or before line 1024");

        run(trades(new Ticks(5_000)), folder.resolve("b"), 1);
        assertThatThrownBy(() -> run(trades(new Ticks(800)), folder.resolve("b"), -1))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("ends before row 1024");
    }

    @Test
    void aChangeInAPartOfAJoinedSymbolIsRefused() {
        Ticks ticks = new Ticks(5_000);
        ticks.hasPosition = false;
        ReadOptions joined = ReadOptions.NONE.with(ReadOption.SYMBOL, "ticker,odd");
        run(trades(ticks).options(joined), folder, 1);
        ticks.ticker = "B";
        assertThatThrownBy(() -> run(trades(ticks).options(joined), folder, -1))
                .hasMessageContaining("differs on or before");
    }

    @Test
    void aReaderThatGivesNoPositionAtFirstIsRefused() {
        Ticks ticks = new Ticks(5_000);
        ticks.live = true;
        ticks.firstPosition = 1;
        assertThatThrownBy(() -> run(trades(ticks), folder, 5_000)).hasMessageContaining("before only some batches");
    }

    @Test
    void aLiveSourceIsReadOnceAndResumesAtItsPosition() {
        Ticks ticks = new Ticks(1_000);
        ticks.live = true;
        assertThat(run(trades(ticks), folder, 1_000)).isFalse();
        ticks.count = 1_500;
        assertThat(run(trades(ticks), folder, 500)).isFalse();
        assertThat(journaledSizes(folder)).isEqualTo(oneTo(1_500));
        assertThat(ticks.starts).containsExactly(0, 1_000);
    }

    @Test
    void aTransportGetsTheFormatsThatFilesHave() {
        ByteSource memory = new ByteSource() {
            @Override
            public String name() {
                return "memory://bucket/IBM";
            }

            @Override
            public boolean isLive() {
                return false;
            }

            @Override
            public InputStream open() {
                return new ByteArrayInputStream("time;price;size\n2024-01-02 09:30;1,5;7\n".getBytes(UTF_8));
            }
        };
        InputConnector connector = input ->
                Optional.<InputSource>of(memory).filter(source -> source.name().equals(input));
        run(RowInput.builder().connector(connector).from(memory.name()).select(TRADES), null, -1);
        assertThat(rows).containsExactly("{time=2024-01-02T09:30:00Z, symbol=IBM, price=1.5, size=7}");
        assertThatThrownBy(() -> RowInput.builder().from(memory.name())).isInstanceOf(LayoutException.class);
    }

    @Test
    void aRunWhosePositionInAJournalIsOfVersion1Resumes() {
        Path earlier = folder.resolve("earlier");
        run(trades(new Ticks(3)), earlier, -1);
        RowInput.Builder input = RowInput.builder().from(earlier).select(TRADES);
        run(input, folder.resolve("typed"), -1);

        // Version 1 has the length and checksum of the rows as lines of text.
        byte[] firstRow = (START_NANOS + ",A,10.5,1,").getBytes(UTF_8);
        CRC32C checksum = new CRC32C();
        checksum.update(firstRow);
        ByteBuffer position = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
        position.put(endPosition.slice(0, 16)).putInt(4, 1);
        position.putLong(1)
                .putLong(1)
                .putLong(START_NANOS)
                .putLong(firstRow.length)
                .putLong(firstRow.length);
        position.putInt((int) checksum.getValue()).putInt((int) checksum.getValue());
        Path resumed = folder.resolve("resumed");
        try (RowInput opened = input.open()) {
            Pipeline pipeline = Pipeline.create();
            Schema schema = opened.schema();
            Source source = pipeline.source("trades", schema, EventTime.of("time"));
            source.to("rows", row -> {});
            source.rejectsTo("rejects", reject -> {});
            try (Engine engine =
                    Engine.builder(pipeline).workers(0).directory(resumed).start()) {
                RowWriter writer = engine.boundedLane(source, "input-1").writer(into -> into.put(position.array()));
                writer.set(schema.timestamp("time"), START_NANOS).set(schema.decimal("size"), 1);
                writer.publish();
            }
        }
        assertThat(run(input, resumed, -1)).isTrue();
        assertThat(journaledSizes(resumed)).isEqualTo(oneTo(3));
    }
}
