package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.cli.command.Shell;
import io.millrace.cli.command.Signals;
import io.millrace.cli.render.Messages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A command with {@code --http 0} that runs in this process, on a stdin that stays open until {@link #end}. */
final class Served implements AutoCloseable {
    private static final Pattern URL = Pattern.compile("The status page is at http://127\\.0\\.0\\.1:(\\d+)/");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    record Reply(int status, String headers, String body) {
        JsonNode json() {
            try {
                return JSON.readTree(body);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private final Pipe stdin = Pipe.open();
    private final OutputStream out;
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();
    final int port;

    /** Text is split at spaces, and anything else is one argument. */
    Served(Object... words) throws IOException {
        this(new ByteArrayOutputStream(), words);
    }

    private Served(OutputStream out, Object[] words) throws IOException {
        this.out = out;
        Shell shell = new Shell(
                Channels.newInputStream(stdin.source()),
                out,
                false,
                new Messages(new PrintStream(err, true, UTF_8), false),
                new Signals(),
                new Shell.Redirections(List.of(), List.of()));
        String[] arguments = Stream.concat(Outcome.arguments(words).stream(), Stream.of("--http", "0"))
                .toArray(String[]::new);
        Thread command = new Thread(() -> exit.complete(Main.run(shell, arguments)));
        command.setDaemon(true);
        command.start();
        port = await(() -> portIn(err.toString(UTF_8)), Optional::isPresent).orElseThrow();
    }

    static Served writingTo(OutputStream out, Object... words) throws IOException {
        return new Served(out, words);
    }

    static Optional<Integer> portIn(String stderr) {
        return URL.matcher(stderr)
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .findFirst();
    }

    void send(String text) throws IOException {
        Channels.newOutputStream(stdin.sink()).write(text.getBytes(UTF_8));
    }

    Reply get(String target) {
        return get(port, target);
    }

    static Reply get(int port, String target) {
        return request(port, "GET " + target, "127.0.0.1:" + port);
    }

    /** Over a bare socket, since the JDK's clients do not let one choose the Host header. */
    static Reply request(int port, String line, String host) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write((line + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Reply(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    JsonNode awaitStatus(Predicate<JsonNode> wanted) {
        return await(() -> get("/status.json").json(), wanted);
    }

    /** The rows that the page has for the first output, with commas between their cells, once it has had this many. */
    List<String> rowsAfter(int results) {
        awaitStatus(status -> status.at("/totals/results").asInt() == results);
        return rows("");
    }

    /** The rows that it has now, for a query such as {@code ?symbol=A}. */
    List<String> rows(String query) {
        List<String> rows = new ArrayList<>();
        for (JsonNode row : get("/status.json" + query).json().at("/results/0/rows")) {
            List<String> cells = new ArrayList<>();
            row.forEach(cell -> cells.add(cell.asText()));
            rows.add(String.join(",", cells));
        }
        return rows;
    }

    <T> T await(Supplier<T> look, Predicate<T> wanted) {
        long start = System.nanoTime();
        for (T seen = look.get(); ; seen = look.get()) {
            if (wanted.test(seen)) {
                return seen;
            }
            assertThat(!exit.isDone() && System.nanoTime() - start < PATIENCE.toNanos())
                    .as("%s%n%s", seen, err.toString(UTF_8))
                    .isTrue();
            LockSupport.parkNanos(5_000_000);
        }
    }

    /** Ends stdin, and waits for the command. */
    Outcome end() throws IOException {
        stdin.sink().close();
        int code = exit.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        return new Outcome(
                code, out instanceof ByteArrayOutputStream bytes ? bytes.toString(UTF_8) : "", err.toString(UTF_8));
    }

    @Override
    public void close() throws IOException {
        end();
        stdin.source().close();
    }
}
