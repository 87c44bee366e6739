package io.millrace.connectors.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.file.StreamSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LiveInputTest {
    private static final String HEADER = "time,symbol,price,size\n";

    @TempDir
    Path folder;

    /** The two ends of a pipe. */
    private static final class Feed implements AutoCloseable {
        final Pipe pipe = Pipe.open();
        final InputSource input = new StreamSource("feed", Channels.newInputStream(pipe.source()));

        Feed() throws IOException {}

        Feed send(String text) throws IOException {
            return send(text.getBytes(UTF_8));
        }

        Feed send(byte[] bytes) throws IOException {
            pipe.sink().write(ByteBuffer.wrap(bytes));
            return this;
        }

        @Override
        public void close() throws IOException {
            pipe.sink().close();
        }
    }

    private static CompletableFuture<Boolean> start(Reading reading, int workers) {
        return CompletableFuture.supplyAsync(
                () -> reading.run(engine -> engine.workers(workers)), task -> new Thread(task).start());
    }

    /** Waits for an item, but not past the end of the run, whose failure it throws. */
    private static <T> T next(BlockingQueue<T> items, CompletableFuture<Boolean> ended) throws Exception {
        T item = null;
        while (item == null && !ended.isDone()) {
            item = items.poll(10, TimeUnit.MILLISECONDS);
        }
        if (item == null) {
            ended.get();
            item = items.remove();
        }
        return item;
    }

    @Test
    void eachRowIsPublishedAsItArrivesAndAStopEndsTheWait() throws Exception {
        try (Feed feed = new Feed().send(HEADER)) {
            Reading reading = new Reading(feed.input);
            CompletableFuture<Boolean> ended = start(reading, 1);

            feed.send("1704187800,A,1.5,2\r\n1704187801,A,0.000");
            assertThat(next(reading.rows, ended)).isEqualTo("2024-01-02T09:30:00Z A 1.5 2");
            feed.send("00001,3\n");
            assertThat(next(reading.rows, ended)).isEqualTo("2024-01-02T09:30:01Z A 0.00000001 3");
            feed.send("1704187802,A,0.0000000000000000001,3\n1704187803,A,1");
            assertThat(next(reading.rejects, ended).cause()).contains("ReadOption.TYPE('price=decimal(38,19)')");
            reading.reader.stop();

            assertThat(ended.get()).isFalse();
            assertThat(reading.rows).isEmpty();
        }
    }

    @Test
    void aSilentPipeHoldsBackNeitherAnotherNorAFile() throws Exception {
        InputSource file = InputSources.of(Files.writeString(folder.resolve("f.csv"), HEADER + "1704187800,F,1,1\n"));
        CompletableFuture<Boolean> ended;
        try (Feed silent = new Feed().send(HEADER);
                Feed busy = new Feed().send(HEADER)) {
            Reading reading = new Reading(silent.input, busy.input, file);
            ended = start(reading, 1);

            assertThat(next(reading.rows, ended)).contains(" F ");
            if (ended.isDone()) ended.get();
            busy.send("1704187800,B,1,1\n");
            assertThat(next(reading.rows, ended)).contains(" B ");
        }
        assertThat(ended.get()).isTrue();
    }

    @Test
    void gzipMembersAreReadAsTheyComeAndACutOneIsAnError() throws Exception {
        CompletableFuture<Boolean> ended;
        try (Feed feed = new Feed().send(Reading.gzip(HEADER + "1704187800,A,1,1\n"))) {
            Reading reading = new Reading(feed.input);
            ended = start(reading, 1);

            assertThat(next(reading.rows, ended)).contains(" A ");
            feed.send(Reading.gzip("1704187801,B,1,1\n"));
            assertThat(next(reading.rows, ended)).contains(" B ");
            feed.send(Arrays.copyOf(Reading.gzip("1704187802,C,1,1\n"), 15));
        }
        assertThatThrownBy(ended::get)
                .cause()
                .isInstanceOf(InputException.class)
                .hasMessageContaining("cut short");
    }

    @Test
    void aFailedEngineEndsTheWaitOnASilentPipe() throws Exception {
        try (Feed feed = new Feed().send(HEADER + "1704187800,A,1,1\n")) {
            Reading reading = new Reading(feed.input);
            reading.afterRow = count -> {
                throw new IllegalStateException("disk on fire");
            };

            assertThatThrownBy(start(reading, 1)::get).hasRootCauseMessage("disk on fire");
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aNamedPipeIsLive() throws Exception {
        Path path = folder.resolve("EURUSD");
        assertThat(new ProcessBuilder("mkfifo", path.toString()).start().waitFor())
                .isZero();
        CompletableFuture<Reading> opened = CompletableFuture.supplyAsync(
                () -> new Reading(InputSources.of(path)), task -> new Thread(task).start());
        CompletableFuture<Boolean> ended;
        try (OutputStream out = Files.newOutputStream(path)) {
            out.write("time,price\n1704187800,1.1\n".getBytes(UTF_8));
            Reading reading = opened.get();
            ended = start(reading, 1);

            assertThat(reading.reader.isLive()).isTrue();
            assertThat(next(reading.rows, ended)).isEqualTo("2024-01-02T09:30:00Z EURUSD 1.1 null");
        }
        assertThat(ended.get()).isTrue();
    }
}
