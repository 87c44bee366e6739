package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text is journaled as ids, and must read the same from wherever reading begins. */
@ExtendWith(NoLeaks.class)
class SymbolJournalTest {
    @TempDir
    Path dir;

    private final Pipeline pipeline = Pipeline.create();
    private final Source source = WideTick.source(pipeline, "p", 0);
    private final Lines out = Lines.of("out", source);
    private final Lines sums = Lines.of("sums", Ticks.sums(source, Ticks.tumbling(700)));
    private final List<WideTick> sent = new ArrayList<>();
    private final Random random = new Random(11);

    private Engine start(Path directory, int workers) {
        return Engines.plain(pipeline, workers)
                .directory(directory)
                .batchRows(10)
                .journalFileBytes(8000)
                .clock(() -> sent.size() * Ticks.MILLI)
                .start();
    }

    /** The keys come in another order each time, so a new engine gives them other ids. A third go by handle. */
    private void send(Engine engine, int count) {
        RowWriter writer = engine.writer(source);
        for (int i = 0; i < count; i++) {
            int key = random.nextInt(60);
            WideTick row = new WideTick(sent.size(), "key" + key, (long) key);
            sent.add(row);
            row.fill(writer);
            (key % 3 == 0 ? writer.set(WideTick.KEY, engine.symbol(row.key())) : writer).append();
        }
        writer.flush();
        engine.drain();
    }

    private void assertAllResults() {
        out.assertAre(WideTick.lines(sent));
        sums.assertAre(NaiveSums.tumbling(sent, 700, 0, 0));
    }

    private List<String> sentFrom(int first) {
        return WideTick.lines(sent.subList(first, sent.size()));
    }

    @Test
    void eachFileCanBeReadOnceThoseBeforeItArePruned() {
        try (Engine engine = start(dir, 0)) {
            send(engine, 2000);
            engine.checkpoint();
            send(engine, 10);
        }
        List<JournalSummary.File> files = JournalSummary.of(dir).files();
        assertThat(files).hasSizeGreaterThan(3);
        for (int first = 1; first < files.size() - 1; first++) {
            long kept = files.stream()
                    .skip(first)
                    .mapToLong(JournalSummary.File::bytes)
                    .sum();
            assertThat(JournalCare.prune(dir, kept).files()).isEqualTo(1);
            List<String> rows = Lines.ofJournal(dir);
            Lines.assertSame(rows, sentFrom(sent.size() - rows.size()));
            out.lines.clear();
            Engines.plain(pipeline, 0).replay(dir);
            out.assertAre(rows);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplayFromAnyTimeKnowsTheTextsThatWereDefinedBeforeIt(boolean sameJob) {
        for (int run = 0; run < 2; run++) {
            try (Engine engine = start(dir, 0)) {
                send(engine, 300);
                engine.checkpoint();
                send(engine, 400);
            }
        }
        Pipeline other = Pipeline.create();
        Lines replayed = sameJob ? out : Lines.of("out", WideTick.source(other, "p", 0));
        for (int from = 50; from < sent.size(); from += 130) {
            replayed.lines.clear();
            Engines.plain(sameJob ? pipeline : other, from % 3)
                    .replay(dir, ReplayRange.all().from(Instant.ofEpochMilli(from)));
            // An entry's clock is the number of rows up to its last.
            replayed.assertAre(sentFrom(from - 10));
        }
    }

    @Test
    void aReaderThatSeeksBackAndForthOverRestartsGivesTheSameRows() {
        for (int run = 0; run < 3; run++) {
            try (Engine engine = start(dir, 0)) {
                send(engine, 250);
            }
        }
        try (JournalReader journal = JournalReader.open(dir)) {
            for (int i = 0; i < 100; i++) {
                // The first entry opens the lane.
                int entry = random.nextInt(75);
                journal.seek(entry + 2);
                assertThat(journal.next()).isTrue();
                for (int row = 9; row >= 0; row--) {
                    assertThat(Ticks.format(journal.row(row)))
                            .isEqualTo(sent.get(10 * entry + row).toString());
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aKilledRunResumesThoughEachRestartGivesIdsToOtherTexts(int workers) throws IOException {
        for (int run = 0; run < 4; run++) {
            try (Engine engine = start(dir.resolve("run" + run), workers)) {
                send(engine, 150);
                if (run != 1) {
                    engine.checkpoint();
                }
                send(engine, 150);
                DirectoryImage.of(dir.resolve("run" + run)).restore(dir.resolve("run" + (run + 1)));
            }
        }
        try (Engine engine = start(dir.resolve("run4"), workers)) {
            engine.finish();
        }
        assertAllResults();
        Lines.assertSame(Lines.ofJournal(dir.resolve("run4")), sentFrom(0));
    }

    @Test
    void anOlderCheckpointResumesOverARestartThatCameAfterIt() throws IOException {
        try (Engine engine = start(dir, 1)) {
            send(engine, 100);
        }
        try (Engine engine = start(dir, 1)) {
            send(engine, 100);
        }
        List<Checkpoint> checkpoints = Checkpoints.list(dir);
        Files.delete(checkpoints.get(checkpoints.size() - 1).path());
        try (Engine engine = start(dir, 1)) {
            send(engine, 100);
            engine.finish();
        }
        assertAllResults();
    }

    @Test
    void aRunResumesAfterARepairHasTakenTheEntriesThatFirstDefinedItsTexts() throws IOException {
        Path killed = dir.resolve("killed");
        try (Engine engine = start(dir.resolve("first"), 1)) {
            send(engine, 1000);
            engine.checkpoint();
            send(engine, 100);
            DirectoryImage.of(dir.resolve("first")).restore(killed);
        }
        long checkpointed = Checkpoints.list(killed).get(1).sequence();
        JournalSummary.File holder = JournalSummary.of(killed).files().stream()
                .filter(file -> file.firstSequence() < checkpointed - 5 && file.lastSequence() > checkpointed)
                .findFirst()
                .orElseThrow();
        byte[] bytes = Files.readAllBytes(holder.path());
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("key", 1100)] ^= 1;
        Files.write(holder.path(), bytes);

        assertThat(String.join("\n", JournalCare.repair(killed))).contains("No input is lost");
        assertThat(JournalSummary.of(killed).damage()).isEmpty();
        try (Engine engine = start(killed, 1)) {
            send(engine, 100);
            engine.finish();
        }
        assertAllResults();
        Lines.assertSame(Lines.ofJournal(killed), sentFrom(1000));
    }

    @Test
    void aFlushThatIsTriedAgainStillDefinesItsText() {
        AtomicBoolean broken = new AtomicBoolean();
        try (Engine engine = Engines.plain(pipeline, 0)
                .directory(dir)
                .clock(() -> {
                    if (broken.getAndSet(false)) {
                        throw new IllegalStateException("no time");
                    }
                    return 0;
                })
                .start()) {
            RowWriter writer = engine.writer(source);
            sent.add(new WideTick(0, "key", 1L));
            sent.get(0).fill(writer);
            writer.append();
            broken.set(true);
            assertThatThrownBy(writer::flush).hasMessageContaining("no time");
            writer.flush();
            engine.finish();
        }
        assertAllResults();
    }
}
