package io.millrace;

import static io.millrace.Ticks.MILLI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MillraceException;
import io.millrace.extension.Reject;
import io.millrace.row.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stored data keeps opening. A fixture is never made again: a new version of any format adds one. */
@ExtendWith(NoLeaks.class)
class StoredFormatsTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .text("symbol", 8)
            .int64("size")
            .decimal("price", 18, 2)
            .decimal("wide", 30, 4)
            .float64("ratio")
            .bool("buy")
            .text("note", 40)
            .build();
    private static final Reject REJECT = new Reject("feed.csv", 7, "price", "not a number", "1,a,€");

    private static final List<String> FIRST_WINDOW =
            List.of("0,100,1,A,10,1,1.5,100000000000000000000.0001,0.25,null,true,first");

    /** A is in the base snapshot alone, B also in a delta, and C also in the journal's tail. */
    private static final List<String> SECOND_WINDOW = List.of(
            "100,200,1,C,1000,2,3.7,200000000000000000000.0002,4.0,2.0,false,tail",
            "100,200,2,B,500,2,2.6,200000000000000000000.0002,1.5,0.5,true,delta €",
            "100,200,3,A,100,1,1.25,100000000000000000000.0001,-0.5,null,false,null");

    private static final int HEAD_POSITION = 784;

    @TempDir
    Path dir;

    private final Pipeline pipeline = Pipeline.create();
    private final Source source =
            pipeline.source("trades", SCHEMA, EventTime.of("time").outOfOrder(Duration.ZERO));
    private final List<String> output = new ArrayList<>();
    private final List<Reject> rejects = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private StateBackend state = StateBackend.MEMORY;
    private long sent;

    @BeforeEach
    void declareJob() {
        source.rejectsTo("rejects", rejects::add);
        source.keyBy("symbol")
                .window(Ticks.tumbling(100))
                .aggregate(
                        Aggregates.sum("size").as("volume"),
                        Aggregates.count().as("trades"),
                        Aggregates.vwap("price", "size").as("vwap"),
                        Aggregates.sum("wide").as("wide"),
                        Aggregates.max("ratio").as("highest"),
                        Aggregates.variance("ratio").as("spread"),
                        Aggregates.first("buy").as("buy"),
                        Aggregates.last("note").as("note"))
                .top(3, "volume")
                .to("top", row -> output.add(Ticks.format(row)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void storedRunOpensReplaysAndResumes(int version) throws IOException {
        restore(version);
        assertReadsAsRecorded();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void runStoredOnRocksDbOpensReplaysAndResumes(int version) throws IOException {
        state = StateBackend.ROCKSDB;
        DirectoryImage.unzip(getClass().getResourceAsStream("stored-rocksdb-run-" + version + ".zip"))
                .restore(dir);
        assertReadsAsRecorded();
    }

    /** Also leaves in {@code target} the fixture to add when a format has a new version. */
    @ParameterizedTest
    @CsvSource({"MEMORY, stored-run.zip", "ROCKSDB, stored-rocksdb-run.zip"})
    void runStoredTodayReadsTheSame(StateBackend backend, String name, @TempDir Path recorded) throws IOException {
        state = backend;
        Path zip = Path.of(System.getProperty("millrace.root"), "engine", "target", name);
        record(recorded).zip(zip);
        DirectoryImage.unzip(Files.newInputStream(zip)).restore(dir);
        assertReadsAsRecorded();
    }

    private DirectoryImage record(Path recorded) throws IOException {
        try (Engine engine = builder()
                .directory(recorded)
                .workers(2)
                .batchRows(4)
                .journalFileBytes(3000)
                .clock(() -> sent * MILLI)
                .start()) {
            RowWriter writer = engine.lane(source, "feed").writer(into -> into.putLong(sent));
            trade(writer, 10, "A", 10, "1.50", 0.25, true, "first");
            writer.reject(REJECT);
            trade(writer, 100, "A", 100, "1.25", -0.5, false, null);
            trade(writer, 101, "B", 200, "2.00", 0.5, true, "base");
            trade(writer, 102, "C", 300, "3.00", 2.0, false, "base");
            for (int i = 0; i < 60; i++) {
                trade(writer, 103, "small" + i, 1, "9.99", 0, true, "");
            }
            writer.flush();
            engine.checkpoint();
            trade(writer, 110, "B", 300, "3.00", 1.5, false, "delta €");
            writer.flush();
            engine.savepoint("noon");
            trade(writer, 120, "C", 700, "4.00", 4.0, true, "tail");
            writer.flush();
            engine.drain();
            return DirectoryImage.of(recorded);
        }
    }

    private void trade(
            RowWriter writer,
            long millis,
            String symbol,
            long size,
            String price,
            double ratio,
            boolean buy,
            String note) {
        sent++;
        writer.set(SCHEMA.timestamp("time"), millis * MILLI)
                .set(SCHEMA.text("symbol"), symbol)
                .set(SCHEMA.int64("size"), size)
                .set(SCHEMA.decimal("price"), new BigDecimal(price))
                .set(SCHEMA.decimal("wide"), new BigDecimal("100000000000000000000.0001"))
                .set(SCHEMA.float64("ratio"), ratio)
                .set(SCHEMA.bool("buy"), buy);
        (note == null ? writer.setNull(SCHEMA.text("note")) : writer.set(SCHEMA.text("note"), note)).append();
    }

    private void assertReadsAsRecorded() {
        JournalSummary summary = JournalSummary.of(dir);
        assertThat(summary.damage()).isEmpty();
        assertThat(summary.files()).hasSizeGreaterThan(2);
        assertThat(summary.sources()).containsEntry("trades", SCHEMA);
        assertThat(summary.lanes())
                .containsExactly(new SurveyedJournal.CountedLane("trades", "feed", false, false, 66, 1));
        assertThat(Checkpoints.verify(dir)).isEmpty();
        Checkpoint incremental = Checkpoints.list(dir).get(1);
        assertThat(incremental.state()).isEqualTo(state);
        // So little state is outweighed by what RocksDB writes for every checkpoint.
        assertThat(incremental.writtenBytes()).isLessThan(incremental.bytes() / (state == StateBackend.MEMORY ? 4 : 1));

        output.clear();
        rejects.clear();
        builder().replay(dir);
        assertThat(output).isEqualTo(FIRST_WINDOW);
        assertThat(rejects).containsExactly(REJECT);

        output.clear();
        try (Engine engine = builder().directory(dir).workers(3).start()) {
            assertThat(engine.lane(source, "feed").position().map(ByteBuffer::getLong))
                    .contains(66L);
            engine.finish();
            assertThat(engine.stats().rows()).isEqualTo(66);
        }
        assertThat(output).isEqualTo(SECOND_WINDOW);

        output.clear();
        try (Engine engine = builder()
                .directory(dir.resolve("next"))
                .savepoint(dir.resolve("savepoints/noon"))
                .start()) {
            Lane lane = engine.lane(source, "feed");
            assertThat(lane.position().map(ByteBuffer::getLong)).contains(65L);
            trade(lane.writer(), 120, "C", 700, "4.00", 4.0, true, "tail");
            engine.finish();
        }
        assertThat(output).isEqualTo(SECOND_WINDOW);
        assertThat(warnings).isEmpty();
    }

    @Test
    void newerJournalFileIsRefusedByName() throws IOException {
        Path file = changeHead(head -> head.putInt(8, 2));
        assertRefused(file.toString(), "journal format version 2");
    }

    @Test
    void newerEntriesAreRefusedByName() throws IOException {
        changeHead(head -> head.order(ByteOrder.BIG_ENDIAN).putInt(56, 3));
        assertThatThrownBy(() -> builder().replay(dir))
                .hasMessageContainingAll("entries are of version 3", "newer Millrace");
        assertThatThrownBy(() -> JournalReader.open(dir)).hasMessageContaining("entries are of version 3");
    }

    @Test
    void newerManifestIsRefusedByName() throws IOException {
        restore(1);
        Path file = Checkpoints.list(dir).get(1).path();
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).putInt(4, 3);
        int end = bytes.capacity() - Integer.BYTES;
        Files.write(file, bytes.putInt(end, checksum(bytes.slice(0, end))).array());
        assertRefused(file.toString(), "version 3");
    }

    @Test
    void newerSnapshotIsRefusedByName() throws IOException {
        restore(1);
        Path savepoint = dir.resolve("savepoints/noon");
        Path file = savepoint.resolve("state.snapshot");
        byte[] bytes = Files.readAllBytes(file);
        bytes[8] = 2;
        Files.write(file, bytes);
        assertThatThrownBy(() -> builder()
                        .directory(dir.resolve("next"))
                        .savepoint(savepoint)
                        .start())
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll(file.toString(), "format version 2", "newer Millrace");
    }

    private void assertRefused(String file, String version) {
        assertThatThrownBy(() -> builder().directory(dir).start())
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll(file, version, "newer Millrace");
        assertThatThrownBy(() -> JournalCare.repair(dir)).hasMessageContainingAll(file, version);
    }

    /** Changes the head of the first journal file, and mends its checksum. */
    private Path changeHead(Consumer<ByteBuffer> change) throws IOException {
        restore(1);
        Path file = JournalSummary.of(dir).files().get(0).path();
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        int start = HEAD_POSITION + Integer.BYTES;
        int length = bytes.getInt(HEAD_POSITION);
        change.accept(bytes.slice(start, length).order(ByteOrder.LITTLE_ENDIAN));
        bytes.putInt(start, checksum(bytes.slice(start + Integer.BYTES, length - Integer.BYTES)));
        return Files.write(file, bytes.array());
    }

    private static int checksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    private void restore(int version) throws IOException {
        DirectoryImage.unzip(getClass().getResourceAsStream("stored-run-" + version + ".zip"))
                .restore(dir);
    }

    private EngineBuilder builder() {
        return Engine.builder(pipeline)
                .state(state)
                .checkpointEvery(Duration.ZERO)
                .warnings(warnings::add);
    }
}
