package io.millrace.benchmarks.auction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.flink.GeneratingReader;
import io.millrace.benchmarks.rig.Feed;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;

/**
 * Emits a block of events a call, and then one watermark. One source has all three streams, which keeps them level in
 * event time. Its row has the stream's number, the time, and then the other columns of each stream.
 */
final class FlinkEvents implements GeneratingReader<RowData> {
    private static final int SHARED_COLUMNS = 2;

    private final FlinkAuctions.Run run;
    private final Events events;
    private final Map<AuctionTable, Object[][]> texts = new EnumMap<>(AuctionTable.class);
    private final List<GenericRowData> rows = new ArrayList<>();

    FlinkEvents(FlinkAuctions.Run run) {
        this.run = run;
        events = new Events(run.seed());
        for (AuctionTable table : AuctionTable.STREAMS) {
            GenericRowData row = new GenericRowData(firstColumn(AuctionTable.STREAMS.size()));
            row.setField(0, table.number());
            rows.add(row);
            texts.put(table, table.fields.stream().map(FlinkEvents::texts).toArray(Object[][]::new));
        }
    }

    /** The statements that declare the source, and a view of it for each stream. */
    static List<String> declarations() {
        StringJoiner columns = new StringJoiner(", ");
        List<String> statements = new ArrayList<>();
        for (AuctionTable table : AuctionTable.STREAMS) {
            StringJoiner selected = new StringJoiner(", ");
            for (Field field : table.fields.subList(1, table.fields.size())) {
                String column = table.sqlName() + "_" + field.name();
                columns.add(
                        column + (field.words() != null ? " STRING" : field.isTime() ? " TIMESTAMP(3)" : " BIGINT"));
                selected.add(column + " AS " + field.name());
            }
            statements.add("CREATE VIEW " + table.sqlName() + " AS SELECT ts, " + selected
                    + " FROM events WHERE stream_number = " + table.number());
        }
        statements.add(
                0,
                "CREATE TABLE events (stream_number INT, ts TIMESTAMP(3), " + columns
                        + ", WATERMARK FOR ts AS SOURCE_WATERMARK()) WITH ('connector' = 'auctions')");
        return statements;
    }

    private static int firstColumn(int stream) {
        int column = SHARED_COLUMNS;
        for (int before = 0; before < stream; before++) {
            column += AuctionTable.STREAMS.get(before).fields.size() - 1;
        }
        return column;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<RowData> output) {
        long first = run.claim();
        if (first == Feed.END) {
            return run.mayEnd() ? InputStatus.END_OF_INPUT : pause();
        }
        events.generate(first);
        for (AuctionTable table : AuctionTable.STREAMS) {
            emit(table, output);
        }
        output.emitWatermark(new Watermark(Events.millis(first + Feed.BLOCK_ROWS) - 1));
        return InputStatus.MORE_AVAILABLE;
    }

    private static InputStatus pause() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        return InputStatus.MORE_AVAILABLE;
    }

    private void emit(AuctionTable table, ReaderOutput<RowData> output) {
        long[][] columns = events.columns(table);
        GenericRowData row = rows.get(table.number());
        Object[][] words = requireNonNull(texts.get(table));
        int offset = firstColumn(table.number()) - 1;
        for (int i = 0; i < table.rowsInBlock; i++) {
            row.setField(1, TimestampData.fromEpochMillis(columns[0][i]));
            for (int column = 1; column < columns.length; column++) {
                long value = columns[column][i];
                row.setField(
                        offset + column,
                        words[column].length > 0
                                ? words[column][(int) value]
                                : table.fields.get(column).isTime()
                                        ? TimestampData.fromEpochMillis(value)
                                        : Long.valueOf(value));
            }
            output.collect(row);
        }
    }

    /** A field's words, ready made in Flink's own form. Other fields than text have none. */
    static Object[] texts(Field field) {
        Vocabulary words = field.words();
        return words == null
                ? new Object[0]
                : IntStream.range(0, words.size())
                        .mapToObj(i -> BinaryStringData.fromBytes(words.word(i).getBytes(UTF_8)))
                        .toArray();
    }
}
