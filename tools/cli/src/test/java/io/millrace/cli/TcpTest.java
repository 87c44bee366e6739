package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TcpTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final Pattern LISTENING = Pattern.compile("Listening on tcp://127\\.0\\.0\\.1:(\\d+)\\.");

    @TempDir
    Path dir;

    @Test
    void aRunSurvivesAKillAndASignalAndTakesEachNewRow() throws Exception {
        Path out = dir.resolve("bars.csv");
        Object[] job = {"--every-trades 2 --out-of-order 0s --out", out, "--dir", dir.resolve("run")};
        String first = "2025-01-06T09:00:01Z,A,1,1\n";
        try (Child child = start("bars tcp://0", job)) {
            send(ports(child, 1).get(0), HEADER + first + "2025-01-06T09:00:02Z,A,2,2\n2025-01-06T09:00:03Z,A,3,4\n");
            child.await(() -> lines(out) == 2);
        }
        try (Child child = start("bars tcp://:0", job)) {
            send(
                    ports(child, 1).get(0),
                    HEADER + first + "2025-01-06T09:00:04Z,A,5,8\n2025-01-06T09:00:05Z,A,5,16\n1,A");
            child.await(() -> lines(out) == 3 && child.err().contains("cut off"));
            child.process().toHandle().destroy();
            assertThat(child.process().waitFor()).as(child.err()).isZero();
            assertThat(child.err())
                    .contains("Resuming", "Run it again to resume", "1 late", "1 rejected")
                    .containsPattern("from 127.0.0.1:\\d+, line 5");
        }
        assertThat(Files.readAllLines(out).get(1)).contains(",A,1,2,1,2,3,");
        assertThat(Files.readAllLines(out).get(2)).contains(",A,3,5,3,5,12,");
    }

    @Test
    void bothPortsOfAJoinListenBeforeEitherHasALine() throws Exception {
        try (Child child = start("asof tcp://0 tcp://0", "--out-of-order 0s")) {
            List<Integer> ports = ports(child, 2);
            send(ports.get(1), "time,symbol,bid,ask\n1736154001,A,9,11\n1736154009,A,1,2\n");
            send(ports.get(0), HEADER + "1736154002,A,10,1\n1736154009,A,10,1\n");
            assertThat(child.process().inputReader(UTF_8).lines().skip(1).findFirst())
                    .as(child.err())
                    .contains("2025-01-06T09:00:02Z,A,10,1,2025-01-06T09:00:01Z,9,11");
        }
    }

    @Test
    void aPortInUseAndAWrongAddressAreExplained() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Outcome.of("bars tcp://" + taken.getLocalPort() + " --every 1m")
                    .assertRefused(1, "tcp://127.0.0.1:" + taken.getLocalPort(), "in use");
        }
        Outcome.of("bars tcp://localhost --every 1m").assertRefused(2, "tcp://HOST:PORT");
    }

    private Child start(String command, Object... options) throws IOException {
        return Child.start(
                Child.FLAGS,
                dir.resolve("stderr"),
                Stream.concat(Stream.of(command), Arrays.stream(options)).toArray());
    }

    private static List<Integer> ports(Child child, int count) {
        child.await(() -> LISTENING.matcher(child.err()).results().count() == count);
        List<Integer> ports = LISTENING
                .matcher(child.err())
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .toList();
        assertThat(ports).as(child.err()).hasSize(count);
        return ports;
    }

    private static void send(int port, String text) throws IOException {
        try (Socket sender = new Socket(InetAddress.getLoopbackAddress(), port)) {
            sender.getOutputStream().write(text.getBytes(UTF_8));
        }
    }

    private static int lines(Path file) {
        try {
            return Files.exists(file) ? Files.readAllLines(file).size() : 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
