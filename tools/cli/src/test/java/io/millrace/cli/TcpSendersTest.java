package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each sender to a port has a watermark of its own. */
class TcpSendersTest {
    private static final Pattern LISTENING = Pattern.compile("Listening on tcp://127\\.0\\.0\\.1:(\\d+)\\.");
    private static final Instant OPEN = Instant.parse("2025-01-06T09:30:00Z");

    private final List<AutoCloseable> opened = new ArrayList<>();

    @TempDir
    Path dir;

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    /** A run of one-second bars on a port of its own. */
    private final class Run {
        final Child child;
        final Path out;
        final int port;

        Run(String name) throws IOException {
            out = dir.resolve(name + ".csv");
            child = Child.start(
                    Child.FLAGS,
                    dir.resolve(name + ".err"),
                    "bars tcp://0 --every 1s --columns time,symbol,price,size --out",
                    out,
                    "--dir",
                    dir.resolve(name));
            opened.add(child);
            child.await(() -> LISTENING.matcher(child.err()).find());
            Matcher listening = LISTENING.matcher(child.err());
            assertThat(listening.find()).as(child.err()).isTrue();
            port = Integer.parseInt(listening.group(1));
        }

        Socket connect() throws IOException {
            Socket sender = new Socket(InetAddress.getLoopbackAddress(), port);
            opened.add(sender);
            return sender;
        }

        void awaitBar(int second, String symbol) {
            String bar = OPEN.plusSeconds(second + 1) + "," + symbol + ",";
            child.await(() -> results().contains(bar));
            assertThat(results()).as(child.err()).contains(bar);
        }

        String results() {
            try {
                return Files.exists(out) ? Files.readString(out) : "";
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void signal(String name) throws IOException {
            Process kill = new ProcessBuilder(
                            "bash",
                            "-c",
                            "kill -" + name + " " + child.process().pid())
                    .start();
            assertThat(kill.onExit().join().exitValue()).isZero();
        }

        /** Returns stderr. */
        String stop() {
            child.process().toHandle().destroy();
            assertThat(child.process().onExit().join().exitValue())
                    .as(child.err())
                    .isZero();
            return child.err();
        }
    }

    /** Sends ten rows for each second of a range. */
    private static void send(Socket sender, String symbol, int fromSecond, int toSecond) throws IOException {
        StringBuilder rows = new StringBuilder();
        for (int tenth = 10 * fromSecond; tenth < 10 * toSecond; tenth++) {
            rows.append(OPEN.plusMillis(100L * tenth))
                    .append(',')
                    .append(symbol)
                    .append(",10,1\n");
        }
        sender.getOutputStream().write(rows.toString().getBytes(UTF_8));
    }

    @Test
    void aSenderBehindAnotherLosesNoRowAlsoAfterARestart() throws IOException {
        Run run = new Run("run");
        Socket fast = run.connect();
        Socket slow = run.connect();
        run.connect().close();
        for (int second = 0; second < 20; second++) {
            send(fast, "FAST", second + 5, second + 6);
            send(slow, "SLOW", second, second + 1);
        }
        run.awaitBar(17, "SLOW");
        run.stop();

        Run resumed = new Run("run");
        send(resumed.connect(), "FAST", 25, 40);
        resumed.child.await(() -> resumed.child.err().contains("Recovered"));
        resumed.connect().close();
        send(resumed.connect(), "SLOW", 20, 35);
        resumed.awaitBar(32, "SLOW");

        assertThat(resumed.stop()).contains(" 0 late");
        assertThat(Outcome.of("replay", dir.resolve("run")).results()).isEqualTo(resumed.results());
    }

    @Test
    void aStopTakesInWhatHasArrived() throws IOException {
        Run run = new Run("run");
        Socket sender = run.connect();
        send(sender, "A", 0, 3);
        run.awaitBar(0, "A");
        run.signal("STOP");
        send(sender, "A", 3, 200);
        run.signal("TERM");
        run.signal("CONT");

        assertThat(run.stop()).contains("2,000 rows read");
    }

    /** The two runs share one wait. */
    @Test
    void aSenderThatIsQuietOrGoneIsLeftOutButNoneForAPauseOfMillraceItself() throws IOException {
        Run paused = new Run("paused");
        Socket first = paused.connect();
        Socket second = paused.connect();
        send(first, "A", 0, 3);
        send(second, "B", 0, 3);
        paused.awaitBar(0, "B");
        paused.signal("STOP");

        Run run = new Run("run");
        Socket gone = run.connect();
        Socket alsoGone = run.connect();
        Socket quiet = run.connect();
        Socket ahead = run.connect();
        send(gone, "GONE", 0, 1);
        gone.close();
        send(alsoGone, "GONE", 1, 2);
        alsoGone.close();
        send(quiet, "QUIET", 0, 2);
        send(ahead, "AHEAD", 0, 8);
        run.awaitBar(5, "AHEAD");
        send(run.connect(), "NEXT", 7, 12);
        run.awaitBar(9, "NEXT");
        assertThat(run.stop()).contains(" 0 late");
        assertThat(Outcome.of("journal dump --entries", dir.resolve("run")).results())
                .as("the lane of a sender that has gone is used again")
                .doesNotContain("sender-5");

        // The pause has outlasted the ten seconds that the other run waited. Only now is either sender read again.
        send(first, "A", 3, 200);
        paused.signal("CONT");
        paused.child.await(
                () -> Outcome.of("journal dump", dir.resolve("paused")).out().contains("09:33:19.9Z,A"));
        send(second, "B", 3, 200);
        paused.awaitBar(197, "B");
        assertThat(paused.stop()).contains(" 0 late");
    }
}
