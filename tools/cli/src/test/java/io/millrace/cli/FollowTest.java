package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows files in real processes, which are killed while the files grow and are rotated. */
class FollowTest {
    private static final int KILLS = Integer.getInteger("millrace.kills", 12) / 4;
    private static final String HEADER = "time,symbol,price,size\n";
    private static final Instant START = Instant.parse("2025-01-06T09:30:00Z");

    @TempDir
    Path dir;

    private final Random random = new Random(Long.getLong("millrace.killSeed", 1));
    private final StringBuilder all = new StringBuilder(HEADER);
    private int written;

    /** The next rows of the market, a tenth of a second apart. */
    private List<String> rows(int count) {
        List<String> rows = new ArrayList<>();
        for (int row = 0; row < count; row++) {
            rows.add(START.plusMillis(100L * written++) + ",S" + random.nextInt(3) + "," + (1000 + random.nextInt(9000))
                    + ",1\n");
        }
        rows.forEach(all::append);
        return rows;
    }

    private String shuffled(int count) {
        List<String> rows = rows(count);
        Collections.shuffle(rows, random);
        return HEADER + String.join("", rows);
    }

    private static void append(Path file, String text) throws IOException {
        Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** Adds rows in pieces that end in mid-line. */
    private void grow(Path file) throws IOException {
        String text = String.join("", rows(300));
        for (int at = 0, end; at < text.length(); at = end) {
            end = Math.min(text.length(), at + 1 + random.nextInt(2000));
            append(file, text.substring(at, end));
            LockSupport.parkNanos(1000L * random.nextInt(15_000));
        }
    }

    private Child follow(Path input, String output) throws IOException {
        return Child.start(
                Child.FLAGS,
                dir.resolve("stderr"),
                "bars --every 1s --follow",
                input,
                "--dir",
                dir.resolve("run"),
                "--out",
                dir.resolve(output),
                "--checkpoint-every",
                random.nextBoolean() ? "30ms" : "1h");
    }

    /** The bars of all rows as a batch, but for those that the last second holds open. */
    private String closedBars() throws IOException {
        String bars = Outcome.of("bars --every 1s", Files.writeString(dir.resolve("all.txt"), all))
                .results();
        return bars.substring(0, bars.indexOf("\n" + START.plusSeconds(written / 10 - 2)) + 1);
    }

    /** Gives up after a minute, and leaves it to the caller to find what is missing. */
    private static void await(Child child, BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        child.await(() -> condition.getAsBoolean() || System.nanoTime() > deadline);
    }

    private void awaitBars(Child child) throws IOException {
        String expected = closedBars();
        await(child, () -> dir.resolve("bars.csv").toFile().length() >= expected.length());
        assertThat(dir.resolve("bars.csv")).as(child.err()).content().isEqualTo(expected);
        assertThat(child.err()).doesNotContain("Warning");
    }

    /** As logrotate does it: older files move up a number, and the newest is renamed, or is copied and emptied. */
    private void rotate(Path feed, boolean copies) throws IOException {
        for (int number = 1000; number > 0; number--) {
            Path older = Path.of(feed + "." + number);
            if (Files.exists(older)) {
                Files.move(older, Path.of(feed + "." + (number + 1)));
            }
        }
        if (copies) {
            Files.copy(feed, Path.of(feed + ".1"));
        } else {
            Files.move(feed, Path.of(feed + ".1"));
        }
        // A writer does not notice that its file has been emptied.
        Files.writeString(feed, copies ? "" : HEADER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"in/feed.csv", "in"})
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void aGrowingFileGivesTheBarsOfABatchThroughKillsAndRotations(String input) throws IOException {
        Path feed = Files.writeString(Files.createDirectory(dir.resolve("in")).resolve("feed.csv"), shuffled(3000));
        for (int kill = 0; kill < KILLS; kill++) {
            try (Child child = follow(dir.resolve(input), "bars.csv")) {
                awaitBars(child);
                grow(feed);
                rotate(feed, kill % 2 == 0);
                grow(feed);
                if (kill % 3 == 0) {
                    awaitBars(child);
                    grow(feed);
                }
            }
            for (int rotation = 0; rotation < kill % 3; rotation++) {
                grow(feed);
                rotate(feed, random.nextBoolean());
            }
            grow(feed);
        }
        try (Child child = follow(dir.resolve(input), "bars.csv")) {
            awaitBars(child);
        }
        assertThat(Outcome.of("replay --workers 2", dir.resolve("run")).results())
                .isEqualTo(closedBars());
    }

    @Test
    void eachFileThatAppearsIsABatchAndOldOnesMayGo() throws IOException {
        Path in = Files.createDirectory(dir.resolve("in"));
        try (Child child = follow(in, "bars.csv")) {
            Files.move(Files.writeString(in.resolve("9.tmp"), shuffled(500)), in.resolve("9.csv"));
            awaitBars(child);
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(in.resolve("8.csv.gz")))) {
                out.write(shuffled(500).getBytes(UTF_8));
            }
            awaitBars(child);
        }
        Files.delete(in.resolve("9.csv"));
        DuckDb.run(
                "COPY (FROM {}) TO {}",
                Files.writeString(dir.resolve("next.csv"), shuffled(500)),
                in.resolve("7.parquet"));
        Files.writeString(in.resolve("6.csv"), shuffled(500));
        try (Child child = follow(in, "bars.csv")) {
            awaitBars(child);
        }
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void partsOfParquetHoldEachResultOnceAfterKills() throws IOException {
        Path feed = Files.writeString(dir.resolve("feed.csv"), shuffled(500));
        Path parts = dir.resolve("bars.parquet");
        for (int kill = 0; kill <= KILLS / 2; kill++) {
            grow(feed);
            String last = String.format(
                    Locale.ROOT, "-%015d.parquet", closedBars().lines().count() - 1);
            try (Child child = follow(feed, "bars.parquet")) {
                await(
                        child,
                        () -> Files.isDirectory(parts)
                                && Stream.of(parts.toFile().list())
                                        .anyMatch(name -> name.compareTo("part-1") < 0
                                                && !name.endsWith("-000000000000000.parquet")
                                                && name.substring(20).compareTo(last) >= 0));
                String values = "SELECT epoch(window_start::TIMESTAMPTZ), symbol, close::INT, trades FROM {}";
                assertThat(DuckDb.run(values, parts.resolve("*.parquet")))
                        .as(child.err())
                        .isEqualTo(DuckDb.run(values, Files.writeString(dir.resolve("expected.csv"), closedBars())));
                grow(feed);
            }
        }
    }

    private String followed(Path input, String options, int bars, ThrowingCallable meanwhile) throws Throwable {
        Path out = dir.resolve("bars.csv");
        try (Child child = Child.start(
                Child.FLAGS,
                dir.resolve("stderr"),
                "bars --follow " + options,
                input,
                "--out",
                out,
                "--dir",
                dir.resolve("run"))) {
            await(child, () -> out.toFile().length() > 0);
            meanwhile.call();
            await(
                    child,
                    () -> Files.exists(out) && contentOf(out.toFile()).lines().count() > bars);
            assertThat(child.err()).doesNotContain("millrace:");
            return Files.readString(out);
        }
    }

    @Test
    void halfALineOfJsonWaitsEvenIfItEndsInABrace() throws Throwable {
        BiFunction<Integer, Integer, String> row = (second, price) ->
                "{\"time\":\"2025-01-06T09:30:0%dZ\",\"price\":%d,\"venue\":{\"id\":\"}\"}".formatted(second, price);
        Path feed = Files.writeString(dir.resolve("feed.jsonl"), row.apply(0, 1) + "}\n" + row.apply(1, 2));
        assertThat(followed(feed, "--every 5s", 1, () -> append(feed, "}\n" + row.apply(9, 3) + "}\n")))
                .endsWith(",feed,1,2,1,2,,,2\n");
    }

    @Test
    void aNewHeaderCountsEvenIfANameIsLikeANumber() throws Throwable {
        Path feed = Files.writeString(
                dir.resolve("feed.csv"),
                "time,symbol,price,size,vol\n" + START + ",A,1,1,9\n" + START.plusSeconds(7) + ",A,2,1,9\n");
        String bars = followed(feed, "--every 5s", 2, () -> {
            while (contentOf(dir.resolve("bars.csv").toFile()).lines().count() < 2) {
                Thread.sleep(10);
            }
            Files.move(feed, dir.resolve("feed.csv.1"));
            Files.writeString(
                    feed,
                    "time,symbol,size,price,24\n" + START.plusSeconds(8) + ",A,3,2,9\n" + START.plusSeconds(90)
                            + ",A,1,1,9\n");
        });
        assertThat(bars).endsWith(",A,2,2,2,2,4,2,2\n");
    }

    @Test
    void aSmallFileThatIsMovedIsNotReadAgain() throws Throwable {
        Path first = Files.writeString(
                Files.createDirectories(dir.resolve("in/done")).resolveSibling("a.csv"),
                HEADER + START + ",A,1,1\n" + START.plusSeconds(7) + ",A,2,1\n");
        String bars = followed(dir.resolve("in"), "--every 5s", 2, () -> {
            while (contentOf(dir.resolve("bars.csv").toFile()).lines().count() < 2) {
                Thread.sleep(10);
            }
            Files.move(first, dir.resolve("in/done/a.csv"));
            Files.writeString(dir.resolve("in/z.csv"), HEADER + START.plusSeconds(500) + ",A,3,1\n");
        });
        assertThat(bars).endsWith(",A,2,2,2,2,1,2,1\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsAfterTheRangeCloseItsLastWindow(boolean areThereAtTheStart) throws Throwable {
        Path feed = Files.writeString(dir.resolve("feed.csv"), shuffled(areThereAtTheStart ? 170 : 70));
        String range = "--every 5s --until " + START.plusSeconds(10);
        String bars = followed(feed, range, 6, () -> {
            while (contentOf(dir.resolve("bars.csv").toFile()).lines().count() < 2) {
                Thread.sleep(10);
            }
            append(feed, String.join("", rows(170 - written)));
        });
        assertThat(bars).isEqualTo(Outcome.of("bars", range, feed).results());
    }

    @Test
    void idleTimeClosesTheLastWindowOfWhatWasThere() throws IOException {
        Path feed = Files.writeString(dir.resolve("feed.csv"), shuffled(50));
        Files.setLastModifiedTime(feed, FileTime.from(START));
        String expected = Outcome.of("bars --every 1s", feed).results();
        try (Child child = Child.start(
                Child.FLAGS,
                dir.resolve("stderr"),
                "bars --every 1s --follow --idle 100ms",
                feed,
                "--out",
                dir.resolve("bars.csv"))) {
            await(child, () -> dir.resolve("bars.csv").toFile().length() >= expected.length());
            assertThat(dir.resolve("bars.csv")).hasContent(expected);
        }
    }
}
