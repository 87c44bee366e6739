package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.command.Shell;
import io.millrace.cli.render.Exit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** A live command that runs in this process until it is stopped as by a signal, and the trades that tests send it. */
final class KafkaRun implements AutoCloseable {
    /** The options for {@link #trade}s. A bar is written as soon as a later trade comes. */
    static final String BARS = "--every 1s --out-of-order 0s --format csv --columns time,symbol,price,size";

    private static final Instant OPEN = Instant.parse("2024-01-02T09:00:00Z");
    private static final long PATIENCE_SECONDS = 45;

    private final Pipe stdin = Pipe.open();
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Shell shell = Outcome.shell(Channels.newInputStream(stdin.source()), out, err, false);
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();

    /** Text is split at spaces, and anything else is one argument. */
    KafkaRun(Object... words) throws IOException {
        Thread command = new Thread(
                () -> exit.complete(Main.run(shell, Outcome.arguments(words).toArray(String[]::new))));
        command.setDaemon(true);
        command.start();
    }

    static String trade(int second, String symbol) {
        return OPEN.plusSeconds(second) + "," + symbol + ",10,1";
    }

    /** One for each second from the first to before the last. */
    static String[] trades(int from, int to, String symbol) {
        return IntStream.range(from, to).mapToObj(at -> trade(at, symbol)).toArray(String[]::new);
    }

    static String bar(int second, String symbol) {
        return OPEN.plusSeconds(second) + "," + OPEN.plusSeconds(second + 1L) + "," + symbol + ",10,10,10,10,1,10,1";
    }

    static List<String> bars(int from, int to, String symbol) {
        return IntStream.range(from, to).mapToObj(at -> bar(at, symbol)).toList();
    }

    static String lines(String... lines) {
        return String.join("\n", lines) + "\n";
    }

    void send(String... lines) throws IOException {
        Channels.newOutputStream(stdin.sink()).write(lines(lines).getBytes(UTF_8));
    }

    String out() {
        return out.toString(UTF_8);
    }

    String err() {
        return err.toString(UTF_8);
    }

    void awaitOut(String part) {
        await(part, () -> out().contains(part));
    }

    void awaitErr(String... parts) {
        await(Arrays.toString(parts), () -> Arrays.stream(parts).allMatch(err()::contains));
    }

    private void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        for (boolean ended = false; !condition.getAsBoolean(); LockSupport.parkNanos(10_000_000)) {
            assertThat(ended || System.nanoTime() - start > TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS))
                    .as("Waiting for %s in%n%s%n%s", what, out(), err())
                    .isFalse();
            ended = exit.isDone();
        }
    }

    /** Waits for the command to end by itself. */
    Outcome awaitEnd() {
        await("the end", exit::isDone);
        return new Outcome(exit.join(), out(), err());
    }

    Outcome endInput() throws IOException {
        stdin.sink().close();
        return awaitEnd();
    }

    Outcome stop() {
        shell.signals().askToStop();
        return awaitEnd();
    }

    @Override
    public void close() throws IOException {
        shell.signals().askToStop();
        stdin.sink().close();
        exit.completeOnTimeout(Exit.FAILED, PATIENCE_SECONDS / 10, TimeUnit.SECONDS)
                .join();
        stdin.source().close();
    }
}
