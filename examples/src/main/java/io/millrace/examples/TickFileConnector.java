package io.millrace.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.InputConnector;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.Role;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Teaches Millrace a binary format: files that end in {@code .ticks}, with 32 bytes for each trade. This class is named in {@code
 * META-INF/services}, so {@code RowInput}, job files and the command all read such files.
 */
public final class TickFileConnector implements InputConnector {
    /** Each column takes eight bytes. A ticker is padded with spaces, and a price has four decimals. */
    private static final Schema TICK = Schema.builder()
            .timestamp("ts")
            .text("ticker", 8)
            .decimal("px", 18, 4)
            .int64("qty")
            .build();

    private static final int COLUMN_BYTES = Long.BYTES;
    private static final int TICK_BYTES = 4 * COLUMN_BYTES;
    private static final int BATCH_TICKS = 1024;

    @Override
    public Optional<InputSource> sourceFor(String input) {
        return input.endsWith(".ticks") ? Optional.of(new TickFile(Path.of(input))) : Optional.empty();
    }

    private record TickFile(Path file) implements BatchSource {
        @Override
        public String name() {
            return file.toString();
        }

        @Override
        public boolean isLive() {
            return false;
        }

        @Override
        public Schema schema() {
            return TICK;
        }

        /** It gives no positions, so after a restart Millrace reads the file again and checks that it has not changed. */
        @Override
        public BatchReader read(ByteBuffer position) throws IOException {
            return new TickReader(Files.newByteChannel(file));
        }
    }

    private static final class TickReader implements BatchReader {
        private final SeekableByteChannel channel;
        private final ByteBuffer batch = ByteBuffer.allocate(BATCH_TICKS * TICK_BYTES);
        private final ByteBuffer ticker = batch.duplicate();
        private long offset;

        TickReader(SeekableByteChannel channel) {
            this.channel = channel;
        }

        @Override
        public int next() throws IOException {
            int bytes = channel.position(offset).read(batch.clear());
            if (bytes < 0) {
                return END;
            }
            if (bytes < TICK_BYTES) {
                throw new IOException("it ends within a tick, at byte " + (offset + bytes) + ". Get a whole copy");
            }
            offset += bytes - bytes % TICK_BYTES;
            return bytes / TICK_BYTES;
        }

        @Override
        public long getLong(Column column, int row) {
            return batch.getLong(startOf(column, row));
        }

        @Override
        public ByteBuffer getText(Column column, int row) {
            int start = startOf(column, row);
            int end = start + COLUMN_BYTES;
            while (end > start && batch.get(end - 1) == ' ') {
                end--;
            }
            return ticker.limit(end).position(start);
        }

        private static int startOf(Column column, int row) {
            return row * TICK_BYTES + column.index() * COLUMN_BYTES;
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }

    /** Writes a few ticks to the file that the argument names, and prints them as trades. */
    public static void main(String[] args) throws IOException {
        long open = Instant.EPOCH.until(Instant.parse("2025-01-06T09:15:00Z"), ChronoUnit.NANOS);
        ByteBuffer ticks = ByteBuffer.allocate(2 * TICK_BYTES);
        ticks.putLong(open)
                .put("TCS     ".getBytes(US_ASCII))
                .putLong(3512_5000)
                .putLong(100);
        ticks.putLong(open + 1_000_000)
                .put("INFY    ".getBytes(US_ASCII))
                .putLong(1890_0500)
                .putLong(25);
        Files.write(Path.of(args[0]), ticks.array());

        ColumnSelection roles = ColumnSelection.of(Role.SYMBOL, Role.PRICE, Role.SIZE);
        try (RowInput input = RowInput.builder().from(args[0]).select(roles).open()) {
            Pipeline pipeline = Pipeline.create();
            Source trades = pipeline.source("trades", input.schema(), EventTime.of("time"));
            trades.to("stdout", System.out::println);
            try (Engine engine = Engine.builder(pipeline).start()) {
                input.pump(engine, trades);
                engine.finish();
            }
        }
    }
}
