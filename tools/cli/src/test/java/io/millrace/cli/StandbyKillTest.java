package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.jobs.Job;
import io.millrace.jobs.JobSpec;
import io.millrace.jobs.spec.SettingTexts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills the active process with SIGKILL while a feed grows and a standby waits, and wants the files of an undisturbed run. {@code
 * tools/cli/soak} runs it with more kills.
 */
class StandbyKillTest {
    private static final int KILLS = Integer.getInteger("millrace.takeovers", 2);
    private static final int ROWS_A_KILL = 20_000;
    private static final int PIECES_A_KILL = 40;
    private static final List<String> OUTPUTS = List.of("out", "rejects");

    /** No row is later than this. What a followed file gains while no run reads it is never late, so lateness would differ. */
    private static final String BOUND = "5s";

    private static final String READY = "ready to take over";

    @TempDir
    Path dir;

    private final Random random = new Random(Long.getLong("millrace.killSeed", 1));
    private final List<Child> children = new ArrayList<>();
    private byte[] market;
    private int sentBytes;

    @AfterEach
    void killAll() {
        children.forEach(Child::close);
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void filesEndAsInAnUndisturbedRunWhateverTheTakeovers() throws IOException {
        Path all = RoughTrades.generate(dir.resolve("all.csv"), KILLS * ROWS_A_KILL)
                .file();
        market = Files.readAllBytes(all);
        Path undisturbed = runUndisturbed();

        Path disturbed = beginFeed("disturbed");
        Child active = start(disturbed);
        active.await(() -> Files.exists(disturbed.resolve("run/boot")));
        int ready = 0;
        for (int kill = 0; kill < KILLS; kill++) {
            Child standby = start(disturbed);
            // Some kills come while the standby is still loading.
            String awaited = kill % 5 == 4 ? "Standing by" : READY;
            standby.await(() -> standby.err().contains(awaited));
            int fatalPiece = random.nextInt(PIECES_A_KILL);
            for (int piece = 0; piece < PIECES_A_KILL; piece++) {
                send(market.length / (KILLS * PIECES_A_KILL));
                LockSupport.parkNanos(1000L * random.nextInt(10_000));
                if (piece == fatalPiece) {
                    assertThat(standby.err()).doesNotContain("Taking over");
                    ready += standby.err().contains(READY) ? 1 : 0;
                    assertThat(active.kill()).as(active.err()).isEqualTo(128 + 9);
                }
            }
            standby.await(() -> standby.err().contains("Taking over"));
            active = standby;
        }
        send(market.length);
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        active.await(() -> System.nanoTime() > deadline
                || OUTPUTS.stream()
                        .allMatch(name -> disturbed.resolve(name).toFile().length()
                                >= undisturbed.resolve(name).toFile().length()));
        active.process().destroy();

        assertThat(active.process().onExit().join().exitValue())
                .as(active.err())
                .isZero();
        for (String name : OUTPUTS) {
            assertThat(Files.size(undisturbed.resolve(name))).as(name).isGreaterThan(1000);
            assertThat(Files.mismatch(disturbed.resolve(name), undisturbed.resolve(name)))
                    .as("the first differing byte of %s", name)
                    .isEqualTo(-1);
        }
        Outcome.of("journal verify", disturbed.resolve("run")).results();
        assertThat(children)
                .extracting(Child::err)
                .noneMatch(err -> err.contains("given up") || err.contains("passes over"));
        System.out.println(
                KILLS + " kills, " + ready + " with a standby that had caught up, ending with the undisturbed bytes");
    }

    private Path runUndisturbed() throws IOException {
        Path into = beginFeed("undisturbed");
        Map<String, List<String>> settings = new HashMap<>(Map.of(
                "follow",
                List.of("true"),
                "every",
                List.of("1s"),
                "slide",
                List.of("500ms"),
                "out_of_order",
                List.of(BOUND)));
        OUTPUTS.forEach(name -> settings.put(name, List.of(into.resolve(name).toString())));
        long rows = new String(market, UTF_8)
                .lines()
                .skip(1)
                .filter(line -> !line.startsWith("unreadable"))
                .count();
        try (Job job =
                Job.start(JobSpec.ofPreset("bars", List.of(List.of(feed().toString())), new SettingTexts(settings)))) {
            awaitRows(job, 1);
            send(market.length);
            awaitRows(job, rows);
        }
        return into;
    }

    private static void awaitRows(Job job, long rows) {
        while (job.progress().rows() < rows) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            LockSupport.parkNanos(1_000_000);
        }
    }

    private Path feed() {
        return dir.resolve("feed.csv");
    }

    private Path beginFeed(String run) throws IOException {
        Files.deleteIfExists(feed());
        sentBytes = 0;
        send(2000);
        return Files.createDirectory(dir.resolve(run));
    }

    /** The piece mostly ends in mid-line. */
    private void send(int bytes) throws IOException {
        int end = (int) Math.min(market.length, (long) sentBytes + bytes);
        Files.write(
                feed(),
                Arrays.copyOfRange(market, sentBytes, end),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
        sentBytes = end;
    }

    private Child start(Path into) throws IOException {
        Object[] command = {
            "bars --follow --standby --every 1s --slide 500ms --out-of-order " + BOUND,
            feed(),
            "--out",
            into.resolve("out"),
            "--rejects",
            into.resolve("rejects"),
            "--dir",
            into.resolve("run"),
            "--checkpoint-every",
            List.of("20ms", "300ms", "1h").get(random.nextInt(3)),
            "--workers " + random.nextInt(4) + (random.nextInt(3) == 0 ? " --sync" : "")
        };
        Child child = Child.start(Child.FLAGS, dir.resolve("stderr-" + children.size()), command);
        children.add(child);
        return child;
    }
}
