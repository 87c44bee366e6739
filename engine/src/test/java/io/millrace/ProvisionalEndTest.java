package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(NoLeaks.class)
class ProvisionalEndTest {
    @TempDir
    Path root;

    private final Lines out = new Lines();
    private Source source;

    private EngineBuilder job(Sink<Row> sink, int workers) {
        Pipeline pipeline = Pipeline.create();
        source = Ticks.source(pipeline, "p", 0);
        Ticks.sums(source, Ticks.tumbling(10)).to("out", sink);
        return Engines.plain(pipeline, workers);
    }

    private Path run() {
        return root.resolve("run");
    }

    /** Each row has the value 1, but the one within the end, which has 100. */
    private void endProvisionallyAfter(EngineBuilder builder, long... times) {
        try (Engine engine = builder.directory(run()).start()) {
            assertThat(engine.isFinished()).isFalse();
            RowWriter writer = engine.writer(source);
            for (long time : times) {
                Ticks.fill(writer, time, "a", 1).append();
            }
            engine.beginProvisionalEnd();
            Ticks.fill(writer, times[times.length - 1], "a", 100).append();
            engine.finish();
        }
    }

    private List<String> replay(ReplayRange range) {
        Lines lines = new Lines();
        job(lines, 1).replay(run(), range);
        return lines.lines;
    }

    @ParameterizedTest
    @CsvSource({"0,MEMORY", "1,ROCKSDB", "3,MEMORY"})
    void theNextStartGoesOnFromBeforeTheEnd(int workers, StateBackend state) {
        endProvisionallyAfter(job(out, workers).state(state), 1, 11);
        assertThat(out.lines).containsExactly("0,10,a,1", "10,20,a,101").isEqualTo(replay(ReplayRange.all()));

        endProvisionallyAfter(job(out, workers).state(state), 12, 21);
        assertThat(out.lines)
                .containsExactly("0,10,a,1", "10,20,a,2", "20,30,a,101")
                .isEqualTo(replay(ReplayRange.all()));
        assertThat(JournalSummary.of(run()).damage()).isEmpty();
        assertThat(Checkpoints.verify(run())).isEmpty();
    }

    @Test
    void aSinkThatCountsLeavesTheProvisionalResultsOutAndGetsThemAgain() {
        List<String> given = new ArrayList<>();
        Sink<Row> counting = new Sink<>() {
            private long count;
            private boolean provisional;

            @Override
            public long open(SinkPosition checkpointed) {
                provisional = false;
                return count;
            }

            @Override
            public void accept(Row row) {
                given.add(Ticks.format(row));
                count += provisional ? 0 : 1;
            }

            @Override
            public void beginProvisional() {
                provisional = true;
            }
        };
        endProvisionallyAfter(job(counting, 2), 1, 11);
        endProvisionallyAfter(job(counting, 2), 12);
        assertThat(given).containsExactly("0,10,a,1", "10,20,a,101", "10,20,a,102");
    }

    @Test
    void aKillWithinTheEndIsTakenBackToo() throws IOException {
        DirectoryImage killed;
        try (Engine engine =
                job(out, 1).directory(root.resolve("live")).sync(true).start()) {
            Ticks.fill(engine.writer(source), 1, "a", 1).publish();
            engine.beginProvisionalEnd();
            Ticks.fill(engine.writer(source), 15, "a", 100).publish();
            engine.drain();
            assertThat(engine.checkpoint().provisional()).isFalse();
            killed = DirectoryImage.of(root.resolve("live"));
        }
        killed.restore(run());
        endProvisionallyAfter(job(out, 1).sync(true), 2);
        assertThat(out.lines).containsExactly("0,10,a,102");
    }

    @Test
    void itCanBeTakenBackWhenAllBeforeItHasBeenPruned() throws IOException {
        endProvisionallyAfter(job(out, 1), 1, 11);
        Files.delete(Checkpoints.list(run()).get(0).path());
        assertThat(JournalCare.prune(run(), 0).files()).isOne();

        endProvisionallyAfter(job(out, 1), 12);
        assertThat(out.lines).containsExactly("0,10,a,1", "10,20,a,102");
    }

    @Test
    void aReplayChoosesWhetherTheInputHasEnded() {
        endProvisionallyAfter(job(out, 1), 1, 11);
        assertThat(replay(ReplayRange.all().input(InputEnd.OPEN))).containsExactly("0,10,a,1");
        assertThat(replay(ReplayRange.all().input(InputEnd.ENDED))).containsExactly("0,10,a,1", "10,20,a,101");

        job(out, 1).directory(run()).start().close();
        assertThat(replay(ReplayRange.all())).containsExactly("0,10,a,1");
        assertThat(replay(ReplayRange.all().input(InputEnd.ENDED))).containsExactly("0,10,a,1", "10,20,a,1");

        try (Engine engine = job(out, 1).directory(run()).start()) {
            engine.lane(source).end();
            engine.finish();
        }
        assertThat(replay(ReplayRange.all().input(InputEnd.OPEN))).containsExactly("0,10,a,1");
    }

    @Test
    void aReplayFromATimeWithNoCheckpointBeforeItHasWholeWindows() {
        AtomicLong clock = new AtomicLong();
        try (Engine engine = job(out, 1).directory(run()).clock(clock::get).start()) {
            for (long time : new long[] {1, 11, 12, 21}) {
                clock.set(time);
                Ticks.fill(engine.writer(source), time, "a", 1).publish();
                engine.checkpoint();
            }
        }
        assertThat(replay(ReplayRange.all().from(Instant.EPOCH.plusNanos(12)))).containsExactly("10,20,a,2");
    }

    @Test
    void aSavepointChoosesWhetherTheInputHasEnded() {
        endProvisionallyAfter(job(out, 1), 1, 11);
        Checkpoint ended = Checkpoints.save(run(), "ended", InputEnd.ENDED);
        assertThat(Checkpoints.save(run(), "usual").finished()).isFalse();
        Checkpoint open = Checkpoints.save(run(), "open", InputEnd.OPEN);

        Lines rest = new Lines();
        job(rest, 1)
                .directory(root.resolve("next"))
                .savepoint(open.path())
                .start()
                .finish();
        assertThat(rest.lines).containsExactly("10,20,a,1");
        assertThatThrownBy(() -> Checkpoints.save(root.resolve("next"), "x", InputEnd.OPEN))
                .hasMessageContaining("for good");
        for (int start = 0; start < 2; start++) {
            try (Engine engine = job(rest, 1)
                    .directory(root.resolve("over"))
                    .savepoint(ended.path())
                    .start()) {
                assertThat(engine.isFinished()).isTrue();
            }
        }

        job(out, 1).directory(run()).start().close();
        assertThatThrownBy(() -> Checkpoints.save(run(), "x", InputEnd.ENDED)).hasMessageContaining("has not ended");
    }
}
