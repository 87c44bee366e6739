package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.command.Shell;
import io.millrace.cli.command.Signals;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Messages;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Pipes that stay open while the clock runs. */
@Timeout(120)
class LiveTimeTest {
    @TempDir
    Path dir;

    private Child start(String command) throws IOException {
        return Child.start(Child.FLAGS, dir.resolve("stderr"), command, "--dir", dir.resolve("run"));
    }

    private static void send(Child child, String lines) throws IOException {
        child.process().getOutputStream().write(lines.getBytes(StandardCharsets.UTF_8));
        child.process().getOutputStream().flush();
    }

    /** Reads results up to a line that ends so. */
    private static String readThrough(Child child, String ending) throws IOException {
        BufferedReader results = child.process().inputReader(StandardCharsets.UTF_8);
        StringBuilder read = new StringBuilder();
        String line;
        do {
            line = results.readLine();
            assertThat(line).as("after %s%s", read, child.err()).isNotNull();
            read.append(line).append('\n');
        } while (!line.endsWith(ending));
        return read.toString();
    }

    private static String finish(Child child, String lastEnding, int exit) throws IOException {
        child.process().getOutputStream().close();
        String rest = readThrough(child, lastEnding);
        assertThat(child.process().onExit().join().exitValue()).as(child.err()).isEqualTo(exit);
        return rest;
    }

    private void assertReplaysAs(String live) {
        for (int workers : List.of(0, 3)) {
            assertThat(Outcome.of("replay", dir.resolve("run"), "--workers", workers, "--late", dir.resolve("late.csv"))
                            .results())
                    .isEqualTo(live);
        }
    }

    @Test
    void idleClosesAWindowWithNoFurtherInputAndReplaysAlike() throws IOException {
        try (Child child = start("top - --every 1s --out-of-order 0s --idle 200ms")) {
            send(child, "time,symbol,price,size\n2025-01-06T09:30:00.9Z,A,2,100\n");
            String live = readThrough(child, ",A,100");
            send(child, "2025-01-06T09:30:00.95Z,A,2,1\n2025-01-06T10:00:00Z,B,2,7\n");
            live += finish(child, ",B,7", Exit.ROWS_LEFT_OUT);

            assertThat(live).isEqualTo("""
                    window_start,window_end,rank,symbol,volume
                    2025-01-06T09:30:00Z,2025-01-06T09:30:01Z,1,A,100
                    2025-01-06T10:00:00Z,2025-01-06T10:00:01Z,1,B,7
                    """);
            assertThat(child.err()).containsPattern("1 row came too late.*a longer --idle");
            assertReplaysAs(live);
        }
        assertThat(Outcome.of("journal dump --entries", dir.resolve("run")).results())
                .containsPattern(",quiet,trades,input-1,0,0,,\\d{9,}\n");
        assertThat(Outcome.of("journal info", dir.resolve("run")).results())
                .containsPattern("entries .*\\d quiet")
                .contains("--idle 200ms");
    }

    @Test
    void aFeedThatStaysOpenWarnsOfItsFirstRowSetAsideForEachReason() throws IOException {
        try (Child child = start("top - --every 1m --zone +01:00")) {
            send(child, """
                    time,symbol,price,size
                    2025-01-06T10:30:00Z,A,2,1
                    2025-01-06T09:30:01Z,A,2,1
                    2025-01-06T09:30:02Z,A,2,1
                    2200-01-01T00:00:00Z,A,2,1
                    """);
            child.await(() -> child.err().contains("machine's clock"));

            assertThat(child.process().isAlive()).as(child.err()).isTrue();
            assertThat(child.err())
                    .contains("A row of 2025-01-06T10:30:01+01:00 was set aside: it came too late")
                    .contains("A row of 2200-01-01T01:00:00+01:00 was set aside: it is too far ahead")
                    .doesNotContain("10:30:02");
        }
    }

    @Test
    void ingestTimeNeedsNoTimeColumnAndItsEarlyResultsReplayAlike() throws IOException {
        try (Child child = start("bars - --every 36500d --clock ingest --early 100ms")) {
            send(child, "symbol,price,size\nA,2,100\n");
            String live = readThrough(child, ",early");
            send(child, "A,4,100\n");
            live += readThrough(child, ",early") + finish(child, ",result", Exit.OK);

            assertThat(live).isEqualTo("""
                    window_start,window_end,symbol,open,high,low,close,volume,vwap,trades,kind
                    1970-01-01T00:00:00Z,2069-12-07T00:00:00Z,A,2,2,2,2,100,2,1,early
                    1970-01-01T00:00:00Z,2069-12-07T00:00:00Z,A,2,4,2,4,200,3,2,early
                    1970-01-01T00:00:00Z,2069-12-07T00:00:00Z,A,2,4,2,4,200,3,2,result
                    """);
            assertReplaysAs(live);
        }
        assertThat(Outcome.of("journal dump --entries", dir.resolve("run")).results())
                .contains(",tick,,,0,0,,\n");
        assertThat(Outcome.of("journal info", dir.resolve("run")).results()).containsPattern("entries .*\\d tick");
    }

    @Test
    void ingestTimeKeepsTheTimesThatCanBeReadAndRejectsNoRowForTheOthers() {
        Path run = dir.resolve("run");
        String rows = "time,symbol,price,size\n2025-01-06T09:30:00Z,A,2,1\nsoon,A,2,2\n";
        assertThat(Outcome.fed(rows, "top - --every 36500d --clock ingest --dir", run)
                        .results())
                .endsWith(",1,A,3\n");
        assertThat(Outcome.of("journal dump", run).results()).isEqualTo(rows.replace("soon", ""));
    }

    @Test
    void rowsThatWaitBehindAStuckOutputAreNotMadeLateByIdle() {
        String rows = Outcome.of("generate --rows 200000 --rate 100000").results();
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            private boolean hasStuck;

            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                if (!hasStuck && size() > 1000) {
                    hasStuck = true;
                    LiveTimeTest.sleep(Duration.ofMillis(1500));
                }
                super.write(bytes, offset, length);
            }
        };
        String err = run(text(rows), out, "bars - --every 1ms --out-of-order 0s --idle 500ms");
        assertThat(err).contains("200,000 rows read, 0 late");
    }

    @Test
    void rowsThatWaitBehindThoseSentAgainOnResumeAreNotMadeLateByIdle() {
        String first = "time,symbol,price,size\n2025-01-06T09:30:00Z,A,2,1\n";
        String second = "2025-01-06T09:30:00.1Z,A,2,2\n";
        Object[] command = {"top - --every 700ms --out-of-order 0s --idle 700ms --dir", dir.resolve("run")};
        InputStream broken = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("the feed broke");
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return read();
            }
        };
        assertThat(run(new SequenceInputStream(text(first + second), broken), OutputStream.nullOutputStream(), command))
                .contains("the feed broke");

        InputStream slow = new FilterInputStream(text(second + second)) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                sleep(Duration.ofMillis(available() > 0 ? 2000 : 0));
                return super.read(into, offset, length);
            }
        };
        assertThat(run(new SequenceInputStream(text(first), slow), OutputStream.nullOutputStream(), command))
                .contains("after 2 rows", "3 rows read, 0 late");
    }

    private static InputStream text(String text) {
        return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }

    private static void sleep(Duration duration) {
        long endNanos = System.nanoTime() + duration.toNanos();
        while (System.nanoTime() - endNanos < 0) {
            LockSupport.parkNanos(endNanos - System.nanoTime());
        }
    }

    /** Returns stderr. */
    private static String run(InputStream in, OutputStream out, Object... words) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Messages messages = new Messages(new PrintStream(err, true, StandardCharsets.UTF_8), false);
        Main.run(
                new Shell(in, out, false, messages, new Signals(), new Shell.Redirections(List.of(), List.of())),
                Outcome.arguments(words).toArray(String[]::new));
        return err.toString(StandardCharsets.UTF_8);
    }
}
