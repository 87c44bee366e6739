package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.extension.Reject;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a writer is told between rows, sinks and the journal get just the rows that it ended. */
@ExtendWith(NoLeaks.class)
class WriterEdgesTest {
    @TempDir
    Path dir;

    private final Pipeline pipeline = Pipeline.create();
    private final Random random = new Random(9);

    /** After the time, columns are text, integers and wide decimals in turn. */
    private static Schema schema(int columns, int textBytes) {
        Schema.Builder schema = Schema.builder().timestamp("time");
        for (int i = 1; i < columns; i++) {
            schema.column(
                    "c" + i,
                    i % 3 == 1
                            ? ColumnType.text(textBytes)
                            : i % 3 == 2 ? ColumnType.INT64 : ColumnType.decimal(38, 0));
        }
        return schema.build();
    }

    /** Sets a column, or makes it null, and returns how it should read. */
    private String set(Engine engine, RowWriter writer, Column column) {
        if (random.nextInt(8) == 0) {
            writer.setNull(column);
            return "null";
        }
        if (column instanceof TextColumn text) {
            int most = text.type().precision();
            int length = random.nextInt(8) == 0 ? most - random.nextInt(9) : random.nextInt(12);
            String value = String.valueOf((char) ('a' + random.nextInt(3))).repeat(length);
            if (length <= 64 && random.nextInt(3) == 0) {
                writer.set(text, engine.symbol(value));
            } else {
                writer.set(text, value);
            }
            return value;
        }
        if (column instanceof DecimalColumn wide) {
            BigDecimal value =
                    new BigDecimal(BigInteger.valueOf(random.nextLong()).shiftLeft(random.nextInt(60)));
            writer.set(wide, value);
            return value.toPlainString();
        }
        long value = random.nextLong();
        writer.set((Int64Column) column, value);
        return Long.toString(value);
    }

    @ParameterizedTest
    @CsvSource({
        "4, 20, 7, 2000",
        "4, 4096, 1024, 2000",
        "4, 20, 40000, 5000",
        "63, 20, 5, 150",
        "64, 20, 5, 150",
        "65, 70, 1024, 150",
        "1024, 20, 1024, 80",
        "40, 4096, 1024, 150"
    })
    void valuesThatAreSetAgainDiscardedOrFlushedInMidRowLeaveNoTrace(
            int columns, int textBytes, int batchRows, int rows) {
        Schema schema = schema(columns, textBytes);
        Source source = pipeline.source("p", schema, Ticks.time(0));
        Lines out = Lines.of("out", source);
        Lines mapped = Lines.of(
                "mapped",
                source.map(
                        schema,
                        (row, into) -> schema.columns().stream()
                                .filter(column -> !row.isNull(column))
                                .forEach(column -> into.copy(column, row, column))));
        List<String> expected = new ArrayList<>();
        try (Engine engine =
                Engines.plain(pipeline, 1).batchRows(batchRows).directory(dir).start()) {
            RowWriter writer = engine.writer(source);
            while (expected.size() < rows) {
                String[] row = new String[columns];
                Arrays.fill(row, "null");
                row[0] = Integer.toString(expected.size());
                writer.set(schema.timestamp("time"), expected.size() * Ticks.MILLI);
                // Some rows have every column, and some all but the last one or two.
                int filled = random.nextBoolean() ? columns - random.nextInt(3) : 0;
                for (int i = 1; i < filled; i++) {
                    while (row[i].equals("null")) {
                        row[i] = set(engine, writer, schema.columns().get(i));
                    }
                }
                for (int changes = random.nextInt(4); changes > 0; changes--) {
                    if (expected.size() < rows / 4 && random.nextInt(6) == 0) {
                        writer.flush();
                    }
                    int i = random.nextBoolean() ? columns - 1 - random.nextInt(3) : 1 + random.nextInt(columns - 1);
                    row[i] = set(engine, writer, schema.columns().get(i));
                }
                if (random.nextInt(8) == 0) {
                    writer.discard();
                } else {
                    writer.append();
                    expected.add(String.join(",", row));
                }
            }
        }
        out.assertAre(expected);
        mapped.assertAre(expected);
        Lines.assertSame(Lines.ofJournal(dir), expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 66})
    void aRowThatTryPublishCouldNotSendCanBeChangedAndSent(int columns) {
        Schema schema = schema(columns, 30);
        Source source = pipeline.source("p", schema, Ticks.time(0));
        Semaphore gate = new Semaphore(0);
        Lines out = Lines.of("out", source);
        source.to("gate", row -> gate.acquireUninterruptibly());
        List<String> expected = new ArrayList<>();
        try (Engine engine =
                Engines.plain(pipeline, 1).ringEntries(2).directory(dir).start()) {
            RowWriter writer = engine.writer(source);
            String[] row = new String[columns];
            for (int round = 0; round < 20; round++) {
                engine.drain();
                int sent = expected.size();
                for (int refusals = 0; refusals < 5; ) {
                    Arrays.fill(row, "null");
                    row[0] = "0";
                    writer.set(schema.timestamp("time"), 0);
                    boolean taken = false;
                    for (int tries = 0; tries < 4 && !taken; tries++) {
                        int i = columns - 1 - random.nextInt(3);
                        row[i] = set(engine, writer, schema.columns().get(i));
                        taken = writer.tryPublish();
                    }
                    if (!taken) {
                        refusals++;
                        int i = columns - 1 - random.nextInt(3);
                        row[i] = set(engine, writer, schema.columns().get(i));
                        writer.append();
                    }
                    expected.add(String.join(",", row));
                }
                gate.release(expected.size() - sent);
                writer.flush();
            }
        }
        out.assertAre(expected);
        Lines.assertSame(Lines.ofJournal(dir), expected);
    }

    @Test
    void rowsAsWideAsASchemaAllowsAreCarried() {
        Schema.Builder widest = Schema.builder().timestamp("time");
        for (int i = 1; i < Schema.MAX_COLUMNS; i++) {
            widest.text("c" + i, i < 254 ? ColumnType.MAX_TEXT_BYTES : 1);
        }
        Schema schema = widest.build();
        Source source = pipeline.source("p", schema, Ticks.time(0));
        Lines out = Lines.of("out", source);
        List<String> expected = new ArrayList<>();
        try (Engine engine = Engines.plain(pipeline, 3).directory(dir).start()) {
            RowWriter writer = engine.writer(source);
            for (int row = 0; row < 5; row++) {
                StringBuilder line = new StringBuilder("0");
                writer.set(schema.timestamp("time"), 0);
                for (Column column : schema.columns().subList(1, Schema.MAX_COLUMNS)) {
                    String text = Integer.toString(row).repeat(column.type().precision());
                    writer.set((TextColumn) column, text);
                    line.append(',').append(text);
                }
                writer.append();
                expected.add(line.toString());
            }
        }
        out.assertAre(expected);
        Lines.assertSame(Lines.ofJournal(dir), expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aBatchOfRejectsAloneIsJournaledAndKeepsTheRowThatIsBeingFilled(int workers) {
        Source source = WideTick.source(pipeline, "p", 0);
        Lines out = Lines.of("out", source);
        List<Reject> rejects = new ArrayList<>();
        source.rejectsTo("rejects", rejects::add);
        Reject reject = new Reject("feed", 1, "", "unreadable", "€");
        try (Engine engine = Engines.plain(pipeline, workers).directory(dir).start()) {
            RowWriter writer = engine.writer(source);
            writer.set(WideTick.VALUE, 5).reject(reject);
            writer.reject(reject);
            new WideTick(-7, "kept", null).fill(writer).flush();
            writer.publish();
        }
        assertThat(rejects).containsExactly(reject, reject);
        assertThat(out.lines).containsExactly("-7,kept,null").isEqualTo(Lines.ofJournal(dir));
        try (JournalReader journal = JournalReader.open(dir)) {
            journal.seek(2);
            assertThat(journal.next()).isTrue();
            assertThat(journal.rowCount()).isZero();
            assertThat(journal.rejects()).containsExactly(reject, reject);
        }
    }

    @Test
    void aBatchIsSentAtTheRowOrRejectThatFillsIt() {
        Source source = Ticks.source(pipeline, "p", 0);
        Lines out = Lines.of("out", source);
        try (Engine engine = Engines.plain(pipeline, 0).batchRows(7).start()) {
            RowWriter writer = engine.writer(source);
            for (int rows = 0, waiting = 0, sent = 0; rows < 500; ) {
                if (random.nextInt(5) == 0) {
                    writer.reject(new Reject("feed", rows, "value", "not a number", "x"));
                } else {
                    Ticks.fill(writer, rows++, "k", 1).append();
                }
                boolean flushes = random.nextInt(20) == 0;
                if (flushes) {
                    writer.flush();
                }
                if (++waiting == 7 || flushes) {
                    waiting = 0;
                    sent = rows;
                }
                assertThat(out.lines).hasSize(sent);
            }
        }
    }

    @Test
    void aRowInMidBatchNeedsATime() {
        Source source = Ticks.source(pipeline, "p", 0);
        Lines out = Lines.of("out", source);
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source);
            Ticks.fill(writer, 1, "k", 1).append();
            assertThatThrownBy(Ticks.fill(writer, 2, "k", 2).set(Ticks.TIME, Long.MAX_VALUE)::append)
                    .hasMessageContaining("needs a time");
            assertThatThrownBy(Ticks.fill(writer, 2, "k", 2).setNull(Ticks.TIME)::append)
                    .hasMessageContaining("needs a time");
            writer.set(Ticks.TIME, 3 * Ticks.MILLI).append();
            engine.finish();
        }
        assertThat(out.lines).containsExactly("1,k,1", "3,k,2");
    }
}
