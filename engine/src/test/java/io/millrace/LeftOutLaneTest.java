package io.millrace;

import static io.millrace.Ticks.MILLI;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.extension.Reject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Lanes that hold no other back. Times are in milliseconds. */
@ExtendWith(NoLeaks.class)
class LeftOutLaneTest {
    private final AtomicLong clock = new AtomicLong();
    private final List<String> warnings = new ArrayList<>();
    private Source source;
    private Lines out;

    @TempDir
    Path dir;

    private EngineBuilder builder(EventTime time) {
        Pipeline pipeline = Pipeline.create();
        source = pipeline.source("p", Ticks.SCHEMA, time);
        out = Lines.of("out", Ticks.sums(source, Ticks.tumbling(10)));
        return Engines.plain(pipeline, 0)
                .clock(clock::get)
                .stallWarningAfter(ofMillis(100))
                .warnings(warnings::add);
    }

    private Engine start() {
        return builder(Ticks.time(0)).directory(dir).start();
    }

    private Lane patientLane(Engine engine, String name) {
        Lane lane = engine.lane(source, name);
        lane.leaveOutAfter(ofMillis(100));
        return lane;
    }

    private static void send(Lane lane, long millis) {
        Ticks.fill(lane.writer(), millis, lane.name(), 1).publish();
    }

    private void tick(Engine engine, long millis) {
        clock.set(millis * MILLI);
        engine.tick();
    }

    @Test
    void aQuietLaneIsLeftOutUntilItsNextRowAndAReplayAgrees() {
        try (Engine engine = start()) {
            Lane fast = patientLane(engine, "fast");
            Lane slow = patientLane(engine, "slow");
            send(slow, 1);
            tick(engine, 99);
            send(fast, 25);
            assertThat(out.lines).isEmpty();

            tick(engine, 100);
            assertThat(out.lines).containsExactly("0,10,slow,1");

            send(slow, 26);
            send(fast, 55);
            assertThat(out.lines).hasSize(1);
            assertThat(warnings).isEmpty();
        }
        builder(Ticks.time(0)).replay(dir);
        assertThat(out.lines).containsExactly("0,10,slow,1");
    }

    @Test
    void whileAllAreLeftOutTheGreatestWatermarkHoldsAndNoTimeRunsOn() {
        try (Engine engine = start()) {
            Lane fast = patientLane(engine, "fast");
            Lane slow = patientLane(engine, "slow");
            send(fast, 25);
            send(slow, 1);
            tick(engine, 5000);
            tick(engine, 9000);

            assertThat(out.lines).containsExactly("0,10,slow,1");
            assertThat(warnings).singleElement().asString().contains("has been quiet");
        }
    }

    @Test
    void aLaneStaysLeftOutAfterARestart() {
        try (Engine engine = start()) {
            Lane fast = engine.lane(source, "fast");
            patientLane(engine, "empty");
            send(fast, 1);
            tick(engine, 100);
        }
        try (Engine engine = start()) {
            send(engine.lane(source, "fast"), 10);
            assertThat(out.lines).containsExactly("0,10,fast,1");
        }
    }

    @Test
    void unreadableInputKeepsNoLaneIn() {
        try (Engine engine = start()) {
            Lane good = engine.lane(source, "good");
            RowWriter garbage = patientLane(engine, "garbage").writer();
            send(good, 1);
            send(good, 10);
            tick(engine, 60);
            garbage.reject(new Reject("garbage", 1, "", "is no row", "x"));
            garbage.flush();
            tick(engine, 100);

            assertThat(out.lines).containsExactly("0,10,good,1");
        }
    }

    @Test
    void norDoRowsThatAreTooFarAhead() {
        try (Engine engine =
                builder(EventTime.of("time").outOfOrder(ofMillis(0))).start()) {
            Lane good = engine.lane(source, "good");
            Lane wrong = patientLane(engine, "wrong");
            for (int millis = 0; millis <= 200; millis += 50) {
                send(good, millis);
                send(wrong, 2 * 86_400_000L);
                tick(engine, millis);
            }

            assertThat(out.lines).endsWith("150,160,good,1");
        }
    }

    @Test
    void aLaneThatIsBusyIsTakenBackIn() {
        try (Engine engine = start()) {
            Lane active = engine.lane(source, "active");
            Lane behind = patientLane(engine, "behind");
            send(behind, 1);
            tick(engine, 100);
            behind.whileBusy(() -> {
                tick(engine, 500);
                send(active, 55);
                send(behind, 2);
            });
            send(behind, 10);

            assertThat(out.lines).containsExactly("0,10,behind,2");
        }
    }

    @Test
    void aReplayThatStartsEmptyKnowsWhichLanesAreLeftOut() {
        try (Engine engine = start()) {
            engine.lane(source, "active");
            send(patientLane(engine, "gone"), 1);
            tick(engine, 100);
        }
        for (int run = 1; run <= 3; run++) {
            try (Engine engine = start()) {
                send(engine.lane(source, "active"), 100L * run);
                engine.checkpoint();
                send(engine.lane(source, "active"), 100L * run + 10);
            }
        }
        assertThat(JournalCare.prune(dir, 0).files()).isPositive();

        builder(Ticks.time(0)).replay(dir);

        assertThat(out.lines).contains("300,310,active,1");
    }

    @Test
    void lanesOfOneRowEachFromAFastClockAreBelievedOnceThreeAgree() {
        try (Engine engine = builder(EventTime.of("time").outOfOrder(ofMillis(0)))
                .directory(dir)
                .start()) {
            for (int sender = 0; sender < 6; sender++) {
                send(patientLane(engine, "s" + sender), 60_000 + 10 * sender);
            }
            tick(engine, 100);

            assertThat(out.lines).hasSize(5);
        }
    }

    @Test
    void manyIdleLanesTakeOneEntryATick() {
        try (Engine engine =
                builder(Ticks.time(0).idle(ofMillis(20))).directory(dir).start()) {
            for (int lane = 0; lane < 10; lane++) {
                send(engine.lane(source, "l" + lane), 1);
            }
            for (int millis = 20; millis < 120; millis += 20) {
                tick(engine, millis);
            }
        }
        assertThat(JournalSummary.of(dir).entries()).containsEntry(JournalReader.EntryType.QUIET, 5L);
    }

    @Test
    void aLaneThatIsResetHoldsTheOthersBackForItsNewFeed() {
        try (Engine engine = start()) {
            Lane first = engine.lane(source, "first");
            Lane second = engine.lane(source, "second");
            send(first, 1);
            send(second, 95);
            second.reset();
            send(first, 55);
            send(second, 2);
            assertThat(out.lines).isEmpty();

            send(second, 10);
            assertThat(out.lines).containsExactly("0,10,first,1", "0,10,second,1");
        }
    }

    @Test
    void anIdleLaneWhoseLastRowIsOldHoldsNoActiveOneBack() {
        try (Engine engine = builder(Ticks.time(0).idle(ofMillis(20))).start()) {
            Lane old = engine.lane(source, "old");
            Lane active = engine.lane(source, "active");
            send(old, -3_600_000);
            tick(engine, 15);
            send(active, 1);
            send(active, 12);
            tick(engine, 20);
            assertThat(out.lines).containsExactly("-3600000,-3599990,old,1", "0,10,active,1");

            tick(engine, 35);
            assertThat(out.lines).endsWith("10,20,active,1");
        }
    }

    @Test
    void aBoundedLaneCanBeNeitherLeftOutNorReset() {
        try (Engine engine = start()) {
            Lane file = engine.boundedLane(source, "file");

            assertThatThrownBy(file::reset).hasMessageContaining("only a live lane");
            assertThatThrownBy(() -> file.leaveOutAfter(ofMillis(1))).hasMessageContaining("only a live lane");
        }
    }
}
