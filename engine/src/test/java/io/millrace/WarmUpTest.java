package io.millrace;

import static io.millrace.Ticks.fill;
import static io.millrace.Ticks.sums;
import static io.millrace.Ticks.tumbling;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MillraceException;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.runtime.WatchedDisk;
import io.millrace.row.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.agrona.IoUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run that is warmed from earlier days gives the rest of what one long run would. */
@ExtendWith(NoLeaks.class)
class WarmUpTest {
    private static final long DAY_MILLIS = 1000;

    @TempDir
    Path dir;

    private record Tick(long millis, String key, long value) {}

    /** Rows that are a little out of order within each day. Windows do not end with the days. */
    private static List<Tick> ticks(int firstDay, int lastDay) {
        List<Tick> ticks = new ArrayList<>();
        for (int day = firstDay; day <= lastDay; day++) {
            Random random = new Random(day);
            for (int row = 0; row < 300; row++) {
                ticks.add(new Tick(
                        day * DAY_MILLIS + row * 3L + random.nextInt(5),
                        "k" + random.nextInt(3 + day),
                        random.nextInt(100)));
            }
        }
        return ticks;
    }

    private static final class Job {
        final Pipeline pipeline = Pipeline.create();
        final Source source;
        final List<String> lines = new ArrayList<>();
        final boolean isBatch;

        /** A batch holds its watermark until its end. */
        Job(boolean isBatch) {
            this.isBatch = isBatch;
            source =
                    isBatch ? pipeline.source("p", Ticks.SCHEMA, EventTime.of("time")) : Ticks.source(pipeline, "p", 5);
            sums(source, tumbling(70)).to("short", row -> lines.add("short " + Ticks.format(row)));
            sums(source, tumbling(2500)).to("long", row -> lines.add("long " + Ticks.format(row)));
        }

        List<String> run(UnaryOperator<EngineBuilder> settings, List<Tick> ticks, boolean finishes) {
            try (Engine engine = settings.apply(Engines.plain(pipeline, 0)).start()) {
                Lane lane = isBatch ? engine.boundedLane(source, "feed") : engine.lane(source, "feed");
                RowWriter writer = lane.writer(into -> into.putLong(7));
                ticks.forEach(tick ->
                        fill(writer, tick.millis(), tick.key(), tick.value()).append());
                writer.flush();
                if (finishes) {
                    lane.end();
                    engine.finish();
                }
            }
            return lines;
        }
    }

    private Path day(int day) {
        return dir.resolve("day-" + day);
    }

    private List<String> runDay(int day, boolean isBatch, boolean finishes, UnaryOperator<EngineBuilder> settings) {
        return new Job(isBatch).run(builder -> settings.apply(builder.directory(day(day))), ticks(day, day), finishes);
    }

    /** The results of one run over some days, for the windows that end after a time. */
    private static List<String> endingAfter(long millis, int lastDay) {
        return new Job(false)
                .run(builder -> builder, ticks(0, lastDay), true).stream()
                        .filter(line -> Long.parseLong(line.split(",", -1)[1]) > millis)
                        .toList();
    }

    private static long newest(int day) {
        return ticks(day, day).stream().mapToLong(Tick::millis).max().orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"0,MEMORY", "2,MEMORY", "1,ROCKSDB"})
    void daysThatAreStoppedAndWarmedEachFromTheLastGiveTheResultsOfOneRun(int workers, StateBackend state) {
        List<String> all = new ArrayList<>(runDay(0, false, false, builder -> builder.state(state)));
        all.addAll(runDay(
                1,
                false,
                false,
                builder -> builder.state(state).workers(workers).warmUp(List.of(day(0)))));
        IoUtil.delete(day(0).toFile(), false);
        all.addAll(runDay(
                2, false, true, builder -> builder.state(state).workers(workers).warmUp(List.of(day(1)))));
        assertThat(all).hasSizeGreaterThan(100).isEqualTo(endingAfter(-1, 2));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void afterFinishedDaysOnlyWindowsThatEndAfterTheNewestRowAreGiven(boolean isBatch) {
        runDay(0, isBatch, true, builder -> builder);
        runDay(1, isBatch, true, builder -> builder);
        List<Path> days = List.of(day(0), day(1));
        assertThat(runDay(2, isBatch, true, builder -> builder.warmUp(days)))
                .containsExactlyInAnyOrderElementsOf(endingAfter(newest(1), 2));
        assertThat(new Job(isBatch).run(builder -> builder.warmUp(days, Instant.ofEpochMilli(2000)), ticks(2, 2), true))
                .as("with no directory, and until the new day")
                .containsExactlyInAnyOrderElementsOf(endingAfter(2000, 2))
                .hasSizeLessThan(endingAfter(newest(1), 2).size());
    }

    @Test
    void recoveryAndReplayNeedNoEarlierDay() throws IOException {
        runDay(0, false, true, builder -> builder);
        UnaryOperator<EngineBuilder> warmed =
                builder -> builder.directory(day(1)).warmUp(List.of(day(0)));
        List<Tick> today = ticks(1, 1);
        new Job(false).run(warmed, today.subList(0, 100), false);
        IoUtil.delete(day(0).toFile(), false);
        // With no checkpoint, recovery begins at the origin, and gives every result again.
        IoUtil.delete(day(1).resolve("checkpoints").toFile(), false);
        List<String> expected = endingAfter(newest(0), 1);
        assertThat(new Job(false).run(warmed, today.subList(100, 300), true)).isEqualTo(expected);

        Job replay = new Job(false);
        Engines.plain(replay.pipeline, 2).replay(day(1));
        assertThat(replay.lines).isEqualTo(expected);
        assertThat(day(1).resolve("warm-up")).doesNotExist();
    }

    @Test
    void theNewRunHasNoLanesOrCountsAndItsSinksAreOpenedOnce() {
        runDay(0, false, true, builder -> builder);
        Job job = new Job(false);
        List<String> calls = new ArrayList<>();
        job.source.to("rows", new Sink<Row>() {
            @Override
            public long open(SinkPosition position) {
                calls.add("open");
                return 0;
            }

            @Override
            public void accept(Row row) {
                calls.add("row");
            }
        });
        try (Engine engine = Engines.plain(job.pipeline, 1)
                .directory(day(1))
                .warmUp(List.of(day(0)))
                .start()) {
            assertThat(engine.lane(job.source, "feed").position()).isEmpty();
            assertThat(engine.stats().rows()).isZero();
        }
        assertThat(calls).containsExactly("open");
    }

    @Test
    void aKillAtAnyStepOfTheWarmUpIsHarmless() throws IOException {
        runDay(0, false, true, builder -> builder);
        List<Path> killed = new ArrayList<>();
        Disk copying = new WatchedDisk() {
            @Override
            protected void before(String operation, Path path) throws IOException {
                if (!operation.equals("usableBytes")
                        && !operation.startsWith("force")
                        && !JournalReader.exists(day(1))) {
                    killed.add(copy(day(1), dir.resolve("killed-" + killed.size())));
                }
            }
        };
        List<String> expected =
                runDay(1, false, true, builder -> builder.disk(copying).warmUp(List.of(day(0))));
        assertThat(killed).hasSizeGreaterThan(5);
        for (Path directory : killed) {
            assertThat(new Job(false)
                            .run(builder -> builder.directory(directory).warmUp(List.of(day(0))), ticks(1, 1), true))
                    .isEqualTo(expected);
            assertThat(directory.toFile().list())
                    .containsExactlyInAnyOrder(day(1).toFile().list());
        }
    }

    private static Path copy(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.filter(file -> !file.endsWith("lock")).toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
        return to;
    }

    @Test
    void aMissingDayIsRefusedAndLeavesTheDirectoryFree() {
        assertThatThrownBy(() -> runDay(1, false, true, builder -> builder.warmUp(List.of(day(0)))))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("There is no journal");
        assertThat(runDay(1, false, true, builder -> builder)).isNotEmpty();
    }
}
