package io.millrace;

import static io.millrace.Ticks.MILLI;
import static io.millrace.Ticks.fill;
import static io.millrace.Ticks.sums;
import static io.millrace.Ticks.tumbling;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.row.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How sources give time to their rows, and move their watermarks. */
@ExtendWith(NoLeaks.class)
class SourceTimeTest {
    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final long TEN_YEARS = 3652 * DAY;
    private static final EventTime IN_ORDER = EventTime.of("time").outOfOrder(Duration.ZERO);

    private static Harness oneSource(EventTime time) {
        return Harness.of(job -> {
            Source p = job.source("p", Ticks.SCHEMA, time);
            job.collect("out", sums(p, tumbling(10)));
            job.collect("aside", p.late());
        });
    }

    private static Harness twoSources(EventTime time) {
        return Harness.of(job -> job.collect(
                "out",
                sums(job.source("p", Ticks.SCHEMA, time).union(job.source("q", Ticks.SCHEMA, time)), tumbling(10))));
    }

    @Test
    void anEndedInputDoesNotStallTheRest() {
        Harness.Result result = twoSources(IN_ORDER)
                .rows("q", "2,b,2")
                .end("q")
                .rows("p", "1,a,1 25,a,4")
                .run();
        assertThat(result.timed("out")).containsExactly("4: 0,10,b,2", "4: 0,10,a,1", "end: 20,30,a,4");
    }

    @Test
    void oneBadClockMakesNothingElseLate() {
        Harness.Result result = oneSource(IN_ORDER)
                .rows("p", "1,a,1 " + TEN_YEARS + ",a,2 3,a,4 12,a,8")
                .run();
        assertThat(result.timed("out")).containsExactly("4: 0,10,a,5", "end: 10,20,a,8");
        assertThat(result.of("aside")).containsExactly(TEN_YEARS + ",a,2,too_far_ahead");
        assertThat(result.stats().late()).isEqualTo(1);
    }

    @Test
    void aWatermarkReadsNothingOfAnEarlierEntryWhoseRowsWereAllSetAside() {
        Schema notes = Schema.builder().timestamp("time").text("note", 100).build();
        Pipeline pipeline = Pipeline.create();
        Source p = pipeline.source("p", notes, IN_ORDER);
        Source q = Ticks.source(pipeline, "q", 0);
        List<String> kept = new ArrayList<>();
        p.filter(row -> row.textEquals(notes.text("note"), "a")).to("kept", row -> kept.add(Ticks.format(row)));
        q.to("other", row -> {});

        try (Engine engine = Engine.builder(pipeline).workers(0).clock(() -> 0).start()) {
            RowWriter writer = engine.writer(p);
            writer.set(notes.timestamp("time"), MILLI)
                    .set(notes.text("note"), "a")
                    .publish();
            writer.set(notes.timestamp("time"), TEN_YEARS * MILLI)
                    .set(notes.text("note"), "b".repeat(70))
                    .publish();
            // This entry takes the memory of the last.
            fill(engine.writer(q), 1, "another", -1).publish();
            engine.finish();
        }
        assertThat(kept).containsExactly("1,a");
    }

    @Test
    void aLiveRowMayBeExactlyADayAheadOfItsOwnEntry() {
        Harness.Result result = oneSource(IN_ORDER)
                .rows("p", DAY + ",a,1 " + (DAY + 1) + ",a,2")
                .clock(1)
                .rows("p", (DAY + 1) + ",a,4")
                .run();
        assertThat(result.of("out")).containsExactly(DAY + "," + (DAY + 10) + ",a,5");
        assertThat(result.of("aside")).containsExactly((DAY + 1) + ",a,2,too_far_ahead");
    }

    @Test
    void aBoundedLaneIsGuardedOnlyIfTold() {
        String row = TEN_YEARS + ",a,2";
        assertThat(oneSource(IN_ORDER).bounded().rows("p", row).run().of("aside"))
                .isEmpty();
        assertThat(oneSource(IN_ORDER.maxAhead(ofMillis(5)))
                        .bounded()
                        .rows("p", row)
                        .run()
                        .of("aside"))
                .hasSize(1);
    }

    @Test
    void rowsTooFarAheadAreCountedOnceAndWarnedOfThoughNoOneTakesThem() {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("p", Ticks.SCHEMA, IN_ORDER);
        sums(source, tumbling(10)).to("out", row -> {});
        List<String> warnings = new ArrayList<>();
        try (Engine engine = Engine.builder(pipeline)
                .workers(3)
                .cpus()
                .clock(() -> 0)
                .warnings(warnings::add)
                .start()) {
            fill(engine.writer(source), TEN_YEARS, "a", 1).publish();
            engine.finish();
            assertThat(engine.stats().late()).isEqualTo(1);
        }
        assertThat(warnings).hasSize(2);
        assertThat(warnings.get(0)).contains("'p' has left a row out", "too_far_ahead", "late()");
        assertThat(warnings.get(1))
                .contains("1 row was late for 'p'", "ahead of the clock", "raise maxAhead")
                .doesNotContain("out-of-order");
    }

    @ParameterizedTest
    @ValueSource(strings = {"unasked", "unread", "read"})
    void theFirstLateRowGetsOneWarningAtOnceUnlessASinkTakesIt(String lateFlow) {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        WindowResults sums = sums(source, tumbling(10));
        sums.to("out", row -> {});
        Flow late = lateFlow.equals("unasked") ? sums : sums.late();
        if (lateFlow.equals("read")) {
            late.to("late", row -> {});
        }
        List<String> warnings = new CopyOnWriteArrayList<>();
        try (Engine engine = Engines.plain(pipeline, 3).warnings(warnings::add).start()) {
            RowWriter writer = engine.writer(source);
            fill(writer, 50, "a", 1).publish();
            for (int key = 0; key < 10; key++) {
                fill(writer, 1, "k" + key, 1).publish();
            }
            engine.drain();

            assertThat(warnings)
                    .hasSize(lateFlow.equals("read") ? 0 : 1)
                    .allMatch(warning -> warning.contains("late()"));
        }
    }

    @Test
    void aWritersWatermarkRaisesOnlyItsLaneAndNeverLowersIt() {
        Harness.Result result = oneSource(Ticks.time(100))
                .rows("p/1", "1,a,1")
                .watermark("p/1", 20)
                .watermark("p/2", 9)
                .watermark("p/1", 3)
                .rows("p/2", "2,a,2")
                .watermark("p/2", 10)
                .rows("p/1", "3,a,4")
                .run();
        assertThat(result.timed("out")).containsExactly("6: 0,10,a,3");
        assertThat(result.stats().late()).isEqualTo(1);
    }

    @Test
    void ingestTimeIsTheClockWhoseWatermarkComesBeforeTheRows() {
        Harness.Result result = oneSource(EventTime.ingest())
                .clock(3)
                .rows("p", "500,a,1")
                .watermark("p", 900)
                .clock(10)
                .rows("p", "-7,a,2")
                .clock(4)
                .rows("p", TEN_YEARS + ",a,4")
                .tick(19)
                .tick(20)
                .run();
        assertThat(result.timed("out")).containsExactly("5: 0,10,a,1", "9: 10,20,a,6");
        assertThat(result.stats().late()).isZero();
    }

    @Test
    void ingestTimeNeedsNoTimeColumnAndFollowsEntriesOfOtherSources() {
        Schema schema = Schema.builder().text("key", 8).int64("value").build();
        Harness.Result result = Harness.of(job -> {
                    job.source("q", 0);
                    job.collect("out", sums(job.source("p", schema, EventTime.ingest()), tumbling(10)));
                })
                .row("p", writer -> writer.set(schema.text("key"), "a").set(schema.int64("value"), 1))
                .clock(10)
                .rows("q", "1,b,1")
                .run();
        assertThat(result.timed("out")).containsExactly("3: 0,10,a,1");
    }

    @Test
    void anIdleLanesWatermarkRisesByItsTimeQuietWhichAHeartbeatResets() {
        Harness.Result result = oneSource(Ticks.time(2).idle(ofMillis(5)))
                .rows("p", "9,a,1")
                .tick(4)
                .tick(5)
                .rows("p", "13,a,2")
                .tick(13)
                .watermark("p", 0)
                .tick(21)
                .tick(22)
                .run();
        assertThat(result.timed("out")).containsExactly("3: 0,10,a,1", "8: 10,20,a,2");
    }

    @Test
    void aBoundedLaneIsNeverQuiet() {
        Harness.Result result = oneSource(IN_ORDER.idle(ofMillis(5)))
                .bounded()
                .rows("p", "1,a,1")
                .tick(1000)
                .run();
        assertThat(result.timed("out")).containsExactly("end: 0,10,a,1");
    }

    @Test
    void aSourceThatNeverHadARowIsLeftOutUntilItReturnsAndIsNotTakenForEnded() {
        Harness.Result result = twoSources(IN_ORDER.idle(ofMillis(100)))
                .clock(99)
                .rows("p", "1,a,1 15,a,2")
                .tick(100)
                .end("p")
                .rows("q", "16,a,4 20,a,8")
                .run();
        assertThat(result.timed("out")).containsExactly("4: 0,10,a,1", "7: 10,20,a,6", "end: 20,30,a,8");
    }

    @Test
    void aUnionOfIdleInputsIsIdleToTheNextUnion() {
        EventTime time = IN_ORDER.idle(ofMillis(100));
        Harness.Result result = Harness.of(job -> {
                    Flow quiet = job.source("q", Ticks.SCHEMA, time).union(job.source("r", Ticks.SCHEMA, time));
                    job.collect("out", sums(job.source("p", 0).union(quiet), tumbling(10)));
                })
                .rows("p", "1,a,1 15,a,2")
                .end("r")
                .tick(100)
                .rows("q", "12,a,4")
                .rows("p", "35,a,8")
                .rows("q", "20,a,16")
                .run();
        assertThat(result.timed("out"))
                .containsExactly("4: 0,10,a,1", "7: 10,20,a,6", "end: 20,30,a,16", "end: 30,40,a,8");
    }

    @Test
    void impossibleSettingsAreRefused() {
        assertThatThrownBy(() -> IN_ORDER.idle(Duration.ZERO)).hasMessageContaining("idle time must be");
        assertThatThrownBy(() -> IN_ORDER.maxAhead(ofMillis(-1))).hasMessageContaining("cannot be negative");
        assertThatThrownBy(() -> EventTime.ingest().idle(ofMillis(1))).hasMessageContaining("takes no idle");
        assertThatThrownBy(() -> EventTime.ingest().outOfOrder(ofMillis(1)))
                .hasMessageContaining("takes no outOfOrder");
    }

    @Test
    void aChangedRuleIsAnotherJob(@TempDir Path dir) {
        start(IN_ORDER, dir).close();
        assertThatThrownBy(() -> start(IN_ORDER.maxAhead(ofMillis(5)), dir)).hasMessageContaining("at most 5ms");
        assertThatThrownBy(() -> start(EventTime.ingest(), dir)).hasMessageContaining("ingest time");

        // A source may gain an idle time, as a warning advises, and then keeps it.
        try (Engine engine = start(IN_ORDER.idle(ofMillis(5)), dir)) {
            engine.tick();
        }
        assertThatThrownBy(() -> start(IN_ORDER.idle(ofMillis(6)), dir)).hasMessageContaining("idle after 6ms");
    }

    private static Engine start(EventTime time, Path dir) {
        Pipeline pipeline = Pipeline.create();
        pipeline.source("p", Ticks.SCHEMA, time);
        return Engine.builder(pipeline)
                .directory(dir)
                .workers(0)
                .clock(() -> MILLI)
                .start();
    }

    /** An entry has the range of its writer's time column, which says nothing of another. */
    @Test
    void aReplayByAnotherTimeColumnFindsItsOwnRange(@TempDir Path dir) {
        Schema schema = Schema.builder()
                .timestamp("sent")
                .timestamp("traded")
                .text("key", 8)
                .build();
        Pipeline recording = Pipeline.create();
        Source recorded = recording.source("in", schema, EventTime.of("sent"));
        Lines.of("out", recorded);
        try (Engine engine = Engines.plain(recording, 0).directory(dir).start()) {
            RowWriter writer = engine.writer(recorded);
            for (int i = 0; i < 100; i++) {
                writer.set(schema.timestamp("sent"), i)
                        .set(schema.timestamp("traded"), (i ^ 1) * Ticks.MILLI)
                        .set(schema.text("key"), "k")
                        .append();
            }
            engine.finish();
        }
        Pipeline replaying = Pipeline.create();
        KeyedFlow keys = replaying
                .source("in", schema, EventTime.of("traded").outOfOrder(Duration.ofMillis(5)))
                .keyBy("key");
        Lines counts = Lines.of("counts", keys.window(Ticks.tumbling(50)).aggregate(Aggregates.count()));

        Engines.plain(replaying, 0).replay(dir);

        assertThat(counts.lines).containsExactly("0,50,k,50", "50,100,k,50");
    }

    /** The second entry is of two batches, and so has the range of neither. */
    @Test
    void theRangeOfAnEntryThatWasSetAsideWholeIsForgotten() {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source(
                "in", Ticks.SCHEMA, EventTime.of("time").outOfOrder(ofMillis(5)).maxAhead(ofMillis(10_000)));
        Lines out = Lines.of("out", source.keyBy("key").rolling(Rolling.lag("value", 1)));
        try (Engine engine =
                Engines.plain(pipeline, 0).clock(() -> 0).batchRows(2048).start()) {
            RowWriter writer = engine.writer(source);
            IntStream.range(0, 1024)
                    .forEach(i -> Ticks.fill(writer, 20_000 + i, "k", i).append());
            writer.flush();
            IntStream.range(0, 2048)
                    .forEach(i -> Ticks.fill(writer, i ^ 1, "k", i ^ 1).append());
            engine.finish();
        }
        Lines.assertSame(
                out.lines,
                IntStream.range(0, 2048)
                        .mapToObj(i -> i + ",k," + i + "," + (i == 0 ? null : i - 1))
                        .toList());
    }
}
