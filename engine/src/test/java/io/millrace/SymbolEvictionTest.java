package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.entry.EntryCursor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A symbol table that has been full for a million rows forgets its texts, and their ids go to others. */
@ExtendWith(NoLeaks.class)
class SymbolEvictionTest {
    private static final int PHASE_ROWS = 6000;

    private final Pipeline pipeline = Pipeline.create();
    private final Source left = WideTick.source(pipeline, "l", 3000);
    private final Source right = WideTick.source(pipeline, "r", 3000);
    private final Source crowd = WideTick.source(pipeline, "crowd", 0);
    private final List<WideTick> lefts = new ArrayList<>();
    private final List<WideTick> rights = new ArrayList<>();
    private final Random random = new Random(5);

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void openStateStaysWithItsKeyWhileTheTableFillsAndForgets(int workers, @TempDir Path dir) {
        Lines tumbled = Lines.of("tumbled", Ticks.sums(left, Ticks.tumbling(5000)));
        Lines slid = Lines.of("slid", Ticks.sums(left, Windows.sliding(Duration.ofSeconds(4), Duration.ofSeconds(2))));
        Lines sessions = Lines.of("sessions", Ticks.sums(left, Windows.session(Duration.ofMillis(4001))));
        Lines rolled = Lines.of("rolled", LargeStateModelTest.rollingSums(left, 3, 5000));
        Lines joined = Lines.of("joined", left.keyBy("key").join(right.keyBy("key"), Join.asOf()));
        try (Engine engine = Engines.plain(pipeline, workers).directory(dir).start()) {
            RowWriter crowding = engine.writer(crowd);
            sendPhase(engine, 4000);
            for (int i = 0; i < 140_000; i++) {
                crowding.set(WideTick.TIME, 0)
                        .set(WideTick.KEY, "crowd" + i / 2)
                        .append();
            }
            crowding.flush();
            sendPhase(engine, 4003);
            ColumnArrays blanks = ColumnArrays.of(WideTick.SCHEMA).set(WideTick.TIME, new long[100_000]);
            for (int i = 0; i < 10; i++) {
                crowding.append(blanks, 0, 100_000);
            }
            crowding.flush();
            sendPhase(engine, 4003);
            engine.finish();
        }
        assertThat(timesIdsWereNew(dir)).isEqualTo(2);
        tumbled.assertAre(NaiveSums.tumbling(lefts, 5000, 3000, 0));
        slid.assertAreInAnyOrder(slidingSums());
        sessions.assertAreInAnyOrder(NaiveSums.sessions(lefts, 4001));
        rolled.assertAre(NaiveSums.rolling(lefts, 3, 5000));
        joined.assertAre(NaiveSums.asOf(lefts, rights));

        joined.lines.clear();
        Engines.plain(pipeline, workers).replay(dir);
        joined.assertAre(NaiveSums.asOf(lefts, rights));
    }

    /** Each row is in two windows. */
    private List<String> slidingSums() {
        Map<String, Long> sums = new HashMap<>();
        for (WideTick row : lefts) {
            long last = row.millis() - Math.floorMod(row.millis(), 2000);
            for (long start : new long[] {last - 2000, last}) {
                sums.merge(start + "," + (start + 4000) + "," + row.key(), row.value(), Long::sum);
            }
        }
        return sums.entrySet().stream()
                .map(sum -> sum.getKey() + "," + sum.getValue())
                .toList();
    }

    /** Times are even, so that none are a session's gap apart. One key in a hundred goes by a handle. */
    private void sendPhase(Engine engine, int keys) {
        RowWriter leftWriter = engine.writer(left);
        RowWriter rightWriter = engine.writer(right);
        for (int i = 0; i < PHASE_ROWS; i++) {
            send(engine, leftWriter, lefts, keys);
            send(engine, rightWriter, rights, keys);
        }
        leftWriter.flush();
        rightWriter.flush();
    }

    private void send(Engine engine, RowWriter writer, List<WideTick> rows, int keys) {
        int key = random.nextInt(keys);
        WideTick row = new WideTick(2L * (rows.size() / 3 - random.nextInt(100)), "k" + key, (long) rows.size());
        rows.add(row);
        row.fill(writer);
        (key % 100 == 50 ? writer.set(WideTick.KEY, engine.symbol(row.key())) : writer).append();
    }

    private static int timesIdsWereNew(Path dir) {
        TextDictionary dictionary = new TextDictionary();
        try (EntryCursor entries = EntryCursor.open(new RunDirectory(dir).journal())) {
            while (entries.next()) {
                entries.entry().defineIn(dictionary);
            }
        }
        return dictionary.generation();
    }
}
