package io.millrace.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Engine;
import io.millrace.UnforcedEngines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded jobs whose caches are drained and whose tables are frozen again and again, in the middle of their input. Checked memory
 * meanwhile finds any slot that is written before it counts as changed. {@code -Dmillrace.seeds=N} runs more.
 */
class ConstantCheckpointsTest {
    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("millrace.seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void checkpointsChangeNoResultAndEachCanBeResumed(int seed, @TempDir Path dir) throws IOException {
        List<String> expected =
                new Scenario(seed).run(RunSettings.forSeed(seed)).lines();
        Path run = dir.resolve("run");
        Scenario disturbed = new Scenario(seed);
        CompletableFuture<List<Path>> copies;
        try (Engine engine = start(disturbed, seed, run)) {
            copies = CompletableFuture.supplyAsync(
                    () -> checkpointUntilClosed(engine, run), task -> new Thread(task).start());
            assertThat(disturbed.feed(engine).lines()).isEqualTo(expected);
        }

        Path midway = copies.join().get(Math.max(0, copies.join().size() - 2));
        Files.move(run.resolve("checkpoints"), dir.resolve("last"));
        Files.move(midway, run.resolve("checkpoints"));
        Scenario resumed = new Scenario(seed);
        start(resumed, seed + 1, run).close();
        List<String> again = resumed.transcript().lines();
        List<String> results =
                expected.stream().filter(line -> !line.startsWith("stats ")).toList();
        assertThat(again).isEqualTo(results.subList(results.size() - again.size(), results.size()));
    }

    private static Engine start(Scenario scenario, int seed, Path run) {
        return UnforcedEngines.of(scenario.builder(RunSettings.forSeed(seed)).directory(run))
                .start();
    }

    /** Returns copies of the folder of checkpoints, as it was after 0, 1, 2, 4 and so on. */
    private static List<Path> checkpointUntilClosed(Engine engine, Path run) {
        List<Path> copies = new ArrayList<>();
        try {
            for (long taken = 0, last = -1; ; taken++) {
                if (Long.bitCount(taken) <= 1) {
                    copies.add(run.resolveSibling("after-" + taken));
                    copy(run.resolve("checkpoints"), copies.get(copies.size() - 1));
                }
                for (long before = last; last == before; LockSupport.parkNanos(1)) {
                    last = engine.checkpoint().sequence();
                }
            }
        } catch (IllegalStateException closed) {
            return copies;
        }
    }

    private static void copy(Path from, Path to) {
        try (Stream<Path> files = Files.list(from)) {
            Files.createDirectory(to);
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(file.getFileName()));
            }
        } catch (NoSuchFileException e) {
            // The last checkpoint, at the close, has removed a file. Recovery passes over one that is not whole.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
