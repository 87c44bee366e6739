package io.millrace;

import static io.millrace.Ticks.fill;
import static io.millrace.Ticks.sums;
import static io.millrace.Ticks.tumbling;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MillraceException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A replay that follows a live journal gives what a later replay does. */
@ExtendWith(NoLeaks.class)
@Timeout(60)
class FollowingReplayTest {
    @TempDir
    Path dir;

    private final List<String> followed = new CopyOnWriteArrayList<>();
    private final Random random = new Random(1);
    private long millis;
    private Source source;

    /** Starts the run, adds some rows, does one more thing, and stops it. */
    private void write(Path directory, int rows, Consumer<Engine> last) {
        Pipeline pipeline = Pipeline.create();
        source = Ticks.source(pipeline, "p", 5);
        try (Engine engine = Engines.plain(pipeline, 0)
                .directory(directory)
                .batchRows(20)
                .journalFileBytes(8 << 10)
                .start()) {
            RowWriter writer = engine.writer(source);
            for (int row = 0; row < rows; row++) {
                fill(writer, millis++ + random.nextInt(3), "k" + random.nextInt(5), random.nextInt(100))
                        .append();
            }
            writer.flush();
            last.accept(engine);
        }
    }

    private static void endProvisionally(Engine engine) {
        engine.beginProvisionalEnd();
        engine.finish();
    }

    /** Its pipeline is not that of the run. */
    private static EngineBuilder reader(List<String> lines, int workers) {
        Pipeline pipeline = Pipeline.create();
        sums(Ticks.source(pipeline, "p", 5), tumbling(70)).to("out", row -> lines.add(Ticks.format(row)));
        return Engines.plain(pipeline, workers);
    }

    private CompletableFuture<Stats> follow(List<Path> directories, ReplayRange range, int workers) {
        return CompletableFuture.supplyAsync(
                () -> reader(followed, workers).replay(directories, range), task -> new Thread(task).start());
    }

    private static List<String> replayed(List<Path> directories, ReplayRange range) {
        List<String> lines = new ArrayList<>();
        reader(lines, 0).replay(directories, range);
        return lines;
    }

    /** Waits until the follower has given all that the rows so far close. */
    private void awaitPresent(CompletableFuture<Stats> follower) throws InterruptedException {
        List<String> expected = replayed(List.of(dir), ReplayRange.all().input(InputEnd.OPEN));
        while (followed.size() < expected.size() && !follower.isDone()) {
            Thread.sleep(1);
        }
        assertThat(followed).isNotEmpty().isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void goesOnThroughRestartsAndEndsThatAreTakenBack(int workers) throws InterruptedException {
        write(dir, 2000, engine -> {});
        CompletableFuture<Stats> follower =
                follow(List.of(dir), ReplayRange.all().follow().input(InputEnd.OPEN), workers);
        awaitPresent(follower);
        write(dir, 1000, FollowingReplayTest::endProvisionally);
        awaitPresent(follower);
        write(dir, 0, FollowingReplayTest::endProvisionally);
        write(dir, 1000, engine -> {});
        awaitPresent(follower);
        write(dir, 1000, Engine::finish);
        assertThat(follower.join().rows()).isEqualTo(5000);
        assertThat(followed).isEqualTo(replayed(List.of(dir), ReplayRange.all()));
    }

    @Test
    void endsAtAProvisionalEndOnlyOnceThatIsWhole() throws InterruptedException {
        write(dir, 500, engine -> {
            engine.beginProvisionalEnd();
            // As a kill in the midst of that end leaves it.
            fill(engine.writer(source), 9999, "cut", 1).publish();
        });
        CompletableFuture<Stats> follower =
                follow(List.of(dir), ReplayRange.all().follow(), 1);
        awaitPresent(follower);
        write(dir, 500, FollowingReplayTest::endProvisionally);
        assertThat(follower.join().rows()).isEqualTo(1000);
        assertThat(followed).isEqualTo(replayed(List.of(dir), ReplayRange.all()));
    }

    @Test
    void aStopLeavesWindowsOpen() throws InterruptedException {
        write(dir, 500, engine -> {});
        AtomicBoolean stopped = new AtomicBoolean();
        CompletableFuture<Stats> follower =
                follow(List.of(dir), ReplayRange.all().followUntil(stopped::get), 1);
        awaitPresent(follower);
        stopped.set(true);
        follower.join();
        assertThat(followed).isEqualTo(replayed(List.of(dir), ReplayRange.all()));
    }

    @Test
    void followsTheLastOfSeveralDaysWithinARange() {
        List<Path> days = List.of(dir.resolve("monday"), dir.resolve("tuesday"));
        ReplayRange range = ReplayRange.all().rows("p", Instant.ofEpochMilli(300), Instant.ofEpochMilli(2500));
        write(days.get(0), 1000, Engine::finish);
        write(days.get(1), 1000, engine -> {});
        CompletableFuture<Stats> follower = follow(days, range.follow(), 1);
        write(days.get(1), 1000, Engine::finish);
        follower.join();
        assertThat(followed).hasSizeGreaterThan(100).isEqualTo(replayed(days, range));
    }

    @Test
    void aReaderThatPruningOvertakesSaysSo() {
        write(dir, 3000, Engine::checkpoint);
        write(dir, 100, Engine::checkpoint);
        try (JournalReader reader = JournalReader.open(dir)) {
            assertThat(reader.next(Duration.ZERO)).isTrue();
            JournalCare.prune(dir, 0);
            assertThatThrownBy(() -> {
                        while (reader.next(Duration.ofSeconds(10))) {
                            assertThat(reader.hasEnded("p")).isFalse();
                        }
                    })
                    .isInstanceOf(MillraceException.class)
                    .hasMessageContaining("was pruned before it could be read");
        }
    }
}
