package io.millrace.connectors.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.EngineBuilder;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A reader of a port on loopback, pumped on a thread of its own, and the senders to it. */
final class TcpRun implements AutoCloseable {
    private final CompletableFuture<URI> address = new CompletableFuture<>();
    private final List<Socket> senders = new ArrayList<>();
    private final CompletableFuture<Reading> opened;
    private final CompletableFuture<Boolean> ended;

    TcpRun() {
        this(ReadOptions.NONE, engine -> {});
    }

    TcpRun(ReadOptions settings, Consumer<EngineBuilder> setUp) {
        this(Reading.TRADES, settings, setUp);
    }

    TcpRun(ColumnSelection selection, ReadOptions settings, Consumer<EngineBuilder> setUp) {
        opened = CompletableFuture.supplyAsync(
                () -> new Reading(RowInput.builder()
                        .from("tcp://0")
                        .select(selection)
                        .options(settings)
                        .onListening(url -> address.complete(URI.create(url)))
                        .open()),
                task -> new Thread(task).start());
        ended = opened.thenApplyAsync(reading -> reading.run(setUp), task -> new Thread(task).start());
    }

    int port() {
        return address.join().getPort();
    }

    Socket connect(String text) throws IOException {
        Socket sender = new Socket(InetAddress.getLoopbackAddress(), port());
        senders.add(sender);
        send(sender, text);
        return sender;
    }

    static void send(Socket sender, String text) throws IOException {
        sender.getOutputStream().write(text.getBytes(UTF_8));
    }

    Reading reading() {
        return opened.join();
    }

    /** The next row, without its time. */
    String row() throws InterruptedException {
        String row = next(reading().rows);
        return row.substring(row.indexOf(' ') + 1);
    }

    Reject reject() throws InterruptedException {
        return next(reading().rejects);
    }

    /** Waits for an item, but not past the end of the run, whose failure it throws. */
    private <T> T next(BlockingQueue<T> items) throws InterruptedException {
        for (int i = 0; i < 2000 && !ended.isDone(); i++) {
            T item = items.poll(10, TimeUnit.MILLISECONDS);
            if (item != null) {
                return item;
            }
        }
        ended.getNow(false);
        throw new AssertionError("Nothing came. Rows: " + reading().rows + ". Rejects: " + reading().rejects);
    }

    /** Stops the run, which must not have ended, nor have given anything that was not asked for. */
    @Override
    public void close() throws IOException {
        try {
            reading().reader.stop();
            assertThat(ended.join()).isFalse();
            // The port is free again.
            new ServerSocket(port(), 1, InetAddress.getLoopbackAddress()).close();
            assertThat(reading().rows).isEmpty();
            assertThat(reading().rejects).isEmpty();
        } finally {
            for (Socket sender : senders) {
                sender.close();
            }
        }
    }
}
