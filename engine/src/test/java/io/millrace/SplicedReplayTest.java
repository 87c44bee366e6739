package io.millrace;

import static io.millrace.Ticks.fill;
import static io.millrace.Ticks.sums;
import static io.millrace.Ticks.tumbling;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Replays of several days, and of a range of event time, give what the same rows give in one run. */
@ExtendWith(NoLeaks.class)
class SplicedReplayTest {
    private static final int ROWS_A_DAY = 40_000;

    @TempDir
    Path dir;

    private record Tick(long millis, String key, long value) {}

    private static Source sumsInto(Pipeline pipeline, List<String> lines) {
        Source source = Ticks.source(pipeline, "p", 5);
        sums(source, tumbling(7_000)).to("out", row -> lines.add(Ticks.format(row)));
        return source;
    }

    /** Runs some rows, in a directory if there is one, and returns their sums. */
    private static List<String> run(List<Tick> ticks, Path directory, boolean finishes) {
        Pipeline pipeline = Pipeline.create();
        List<String> lines = new ArrayList<>();
        Source source = sumsInto(pipeline, lines);
        EngineBuilder builder = Engine.builder(pipeline).workers(0).batchRows(200);
        try (Engine engine =
                (directory == null ? builder : builder.directory(directory).journalFileBytes(128 << 10)).start()) {
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < ticks.size(); i++) {
                fill(
                                writer,
                                ticks.get(i).millis(),
                                ticks.get(i).key(),
                                ticks.get(i).value())
                        .append();
                if (directory != null && i == ticks.size() / 2) {
                    engine.checkpoint();
                }
            }
            writer.flush();
            if (finishes) {
                engine.finish();
            }
        }
        return lines;
    }

    @Test
    void threeDaysAndAnyRangeOfThemGiveTheSumsOfTheirRows() {
        Random random = new Random(1);
        List<Tick> all = new ArrayList<>();
        List<Path> days = new ArrayList<>();
        for (int day = 0; day < 3; day++) {
            for (int row = 0; row < ROWS_A_DAY; row++) {
                // Keys keep appearing, and each journal numbers them in its own way.
                all.add(new Tick(
                        all.size() + random.nextInt(3),
                        "k" + random.nextInt(3 + all.size() / 15_000),
                        random.nextInt()));
            }
            days.add(dir.resolve("day-" + day));
            run(all.subList(day * ROWS_A_DAY, all.size()), days.get(day), day != 1);
        }

        Pipeline whole = Pipeline.create();
        List<String> ofWhole = new ArrayList<>();
        sumsInto(whole, ofWhole);
        Engine.replay(whole, days);
        assertThat(ofWhole).hasSizeGreaterThan(100).isEqualTo(run(all, null, true));

        for (int round = 0; round < 12; round++) {
            long since = random.nextInt(all.size() - 10);
            long until = since + 10 + random.nextInt(round % 2 == 0 ? 500 : all.size());
            Pipeline pipeline = Pipeline.create();
            List<String> lines = new ArrayList<>();
            sumsInto(pipeline, lines);
            Engine.builder(pipeline)
                    .workers(round % 3)
                    .replay(
                            days,
                            ReplayRange.all().rows("p", Instant.ofEpochMilli(since), Instant.ofEpochMilli(until)));
            assertThat(lines)
                    .as("%d to %d", since, until)
                    .isNotEmpty()
                    .isEqualTo(run(
                            all.stream()
                                    .filter(tick -> tick.millis() >= since && tick.millis() < until)
                                    .toList(),
                            null,
                            true));
        }
    }

    @Test
    void aJournalThatIsNamedTwiceIsRefused() {
        run(List.of(new Tick(1, "a", 1)), dir, true);
        Pipeline pipeline = Pipeline.create();
        sumsInto(pipeline, new ArrayList<>());
        assertThatThrownBy(() -> Engine.replay(pipeline, List.of(dir, dir))).hasMessageContaining("would count twice");
    }
}
