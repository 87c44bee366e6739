package io.millrace.connectors.internal.chronicle.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.internal.chronicle.ColumnsFile;
import io.millrace.connectors.internal.chronicle.QueueAddress;
import io.millrace.connectors.internal.chronicle.StockQueue;
import io.millrace.connectors.internal.sink.QueuePosition;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.internal.journal.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.wire.Wire;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Drives the sink as an engine does, over real queues. A result is its number. */
class QueueSinkTest {
    private static final long DAY_MILLIS = 86_400_000;

    @TempDir
    Path dir;

    private final List<Diagnostic> warnings = new ArrayList<>();
    private final List<Path> forced = new ArrayList<>();
    private long nowMillis = System.currentTimeMillis();
    private long usableBytes = Long.MAX_VALUE;
    private boolean appends;

    private Sink<Reject> open(SinkPosition position) throws IOException {
        Disk disk = new Disk() {
            @Override
            public long usableBytes(Path directory) {
                return usableBytes;
            }

            @Override
            public void forceFile(Path file) {
                forced.add(file);
            }
        };
        Sink<Reject> sink = QueueSink.ofRejects(
                new QueueOptions(new QueueAddress(dir, ""), appends, warnings::add, disk, () -> nowMillis));
        assertThat(sink.open(position)).isEqualTo(position.results());
        return sink;
    }

    private static void give(Sink<Reject> sink, long from, long to) throws IOException {
        for (long number = from; number < to; number++) {
            sink.accept(new Reject("in", number, "", "", "x".repeat((int) (number * 37 % 300))));
        }
    }

    /** A run that takes a checkpoint after some results, and is cut off after more. */
    private SinkPosition run(long checkpointed, long given) throws IOException {
        Sink<Reject> sink = open(SinkPosition.BEGINNING);
        sink.recovered();
        give(sink, 0, checkpointed);
        SinkPosition position = new SinkPosition(checkpointed, sink.checkpoint());
        give(sink, checkpointed, given);
        sink.close();
        return position;
    }

    private void resume(SinkPosition position, long from, long to) throws IOException {
        Sink<Reject> sink = open(position);
        try {
            sink.recovered();
            give(sink, from, to);
        } finally {
            sink.close();
        }
    }

    private static String spell(Wire wire) {
        Map<String, Object> fields = StockQueue.fields(wire);
        return fields.get("line") + (fields.containsKey("_provisional") ? "?" : "");
    }

    private List<String> held() {
        return StockQueue.read(dir, QueueSinkTest::spell);
    }

    private static List<String> upTo(long count) {
        return LongStream.range(0, count).mapToObj(Long::toString).toList();
    }

    @Test
    void aTailerGetsEachResultOnceWhateverRestartsRollsAndStepsOfTheClockComeBetween() throws IOException {
        Random random = new Random(19);
        SinkPosition position = run(0, 0);
        long given = 0;
        List<String> seen = new ArrayList<>();
        try (ChronicleQueue queue = StockQueue.open(dir);
                ExcerptTailer tailer = queue.createTailer()) {
            for (int restart = 0; restart < 12; restart++) {
                Sink<Reject> sink = open(position);
                // A power cut may leave the journal behind the queue, and the input then comes again.
                long next = position.results() + random.nextLong(given - position.results() + 1);
                give(sink, position.results(), next);
                sink.recovered();
                for (int step = random.nextInt(6); step > 0; step--) {
                    nowMillis += random.nextInt(3) == 0 ? random.nextInt(-1, 4) * DAY_MILLIS : 0;
                    long from = next;
                    next += random.nextInt(200);
                    give(sink, from, next);
                    position = random.nextBoolean() ? new SinkPosition(next, sink.checkpoint()) : position;
                }
                given = Math.max(given, next);
                sink.close();
                seen.addAll(StockQueue.readOn(tailer, QueueSinkTest::spell));
            }
        }
        assertThat(seen).isEqualTo(upTo(given));
        assertThat(StockQueue.files(dir)).hasSizeGreaterThan(2);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aCheckpointForcesEveryFileSinceTheLast() throws IOException {
        Sink<Reject> sink = open(SinkPosition.BEGINNING);
        for (int day = 0; day < 4; day++, nowMillis += DAY_MILLIS) {
            give(sink, day, day + 1);
            if (day == 1) {
                sink.force();
                forced.clear();
            }
        }
        sink.force();
        sink.close();
        assertThat(forced)
                .filteredOn(file -> file.toString().endsWith(".cq4"))
                .isEqualTo(StockQueue.files(dir).subList(1, 4));
    }

    @Test
    void provisionalResultsAreMarkedAndComeAgainComplete() throws IOException {
        SinkPosition position = run(2, 2);
        for (int again = 0; again < 2; again++) {
            Sink<Reject> sink = open(position);
            sink.recovered();
            sink.beginProvisional();
            give(sink, 2, 4);
            sink.close();
        }
        resume(position, 2, 4);
        resume(position, 2, 5);
        assertThat(held()).containsExactly("0", "1", "2?", "3?", "2", "3", "4");
    }

    @Test
    void anotherResultThanTheQueueHasIsRefusedUnlessItIsToAppend() throws IOException {
        SinkPosition position = run(1, 3);
        assertThatThrownBy(() -> resume(position, 7, 8))
                .isInstanceOf(OutputMismatchException.class)
                .hasMessageContainingAll("another result at index", "?append");
        assertThat(held()).isEqualTo(upTo(3));
        appends = true;
        resume(position, 7, 8);
        assertThat(held()).containsExactly("0", "1", "2", "7");
        assertThat(warnings).hasSize(1);
    }

    @Test
    void aNewRunRefusesAnotherRunsQueueUnlessItIsToAppend() throws IOException {
        run(2, 2);
        assertThatThrownBy(() -> resume(SinkPosition.BEGINNING, 0, 2))
                .hasMessageContaining("documents that this run did not write");
        appends = true;
        resume(run(0, 1), 0, 3);
        assertThat(held()).containsExactly("0", "1", "0", "1", "2");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aRunWithNoCheckpointTakesTheQueueThatItsJournalAccountsFor() throws IOException {
        run(0, 3);
        Sink<Reject> sink = open(SinkPosition.BEGINNING);
        give(sink, 0, 5);
        sink.recovered();
        sink.close();
        assertThat(held()).isEqualTo(upTo(5));
    }

    @Test
    void anotherProgramsDocumentsAreRefusedAtTheStartAndPassedOverLater(@TempDir Path other) throws IOException {
        List<Consumer<Wire>> heartbeat = List.of(wire -> wire.write("line").text("beat"));
        SinkPosition position = run(1, 2);
        StockQueue.append(dir, heartbeat);
        resume(position, 1, 3);
        resume(position, 1, 4);
        assertThat(held()).containsExactly("0", "1", "beat", "2", "3");

        dir = other;
        StockQueue.append(dir, heartbeat);
        assertThatThrownBy(() -> resume(SinkPosition.BEGINNING, 0, 1)).hasMessageContaining("did not write");
        assertThat(ColumnsFile.read(dir)).isEmpty();
    }

    @Test
    void aLostQueueIsRefusedUntilItHasBeenWrittenAnew(@TempDir Path other) throws IOException {
        SinkPosition position = run(3, 4);
        dir = other;
        assertThatThrownBy(() -> open(position))
                .isInstanceOfSatisfying(
                        OutputMismatchException.class,
                        e -> assertThat(e.damagedFile()).contains(dir));
        nowMillis += DAY_MILLIS;
        run(0, 4);
        resume(position, 3, 6);
        assertThat(held()).isEqualTo(upTo(6));
    }

    @Test
    void aSecondWriterIsRefusedAndAStaleWriteLockIsNot() throws IOException {
        SinkPosition position = run(1, 1);
        try (ChronicleQueue queue = StockQueue.open(dir)) {
            ((SingleChronicleQueue) queue)
                    .tableStorePut(
                            "chronicle.write.lock", ProcessHandle.current().pid());
        }
        Sink<Reject> sink = open(position);
        assertThatThrownBy(() -> open(position)).hasMessageContaining("in use by another job");
        give(sink, 1, 2);
        sink.close();
        assertThat(held()).isEqualTo(upTo(2));
    }

    @ParameterizedTest
    @CsvSource({"4096, 1", "4096, 100", "512, 1", "1024, 1"})
    void sectorsThatAPowerCutLostAreWrittenAgainWhereTailersFindThem(int unitBytes, int units) throws IOException {
        SinkPosition position = run(10, 200);
        long lost = (StockQueue.offsets(dir).get(60 + unitBytes / 512) + unitBytes) & -unitBytes;
        StockQueue.overwrite(StockQueue.files(dir).get(0), lost, new byte[unitBytes * units]);
        // The first restart is cut off before it has written anything.
        open(position).close();
        resume(position, 10, 250);
        resume(position, 10, 260);
        assertThat(held()).isEqualTo(upTo(260));
    }

    @Test
    void aKillInMidAppendLosesAndDoublesNothing() throws IOException {
        SinkPosition position = run(1, 3);
        Path file = StockQueue.files(dir).get(0);
        byte[] staleHeader = new byte[16];
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(64);
            in.readNBytes(staleHeader, 0, 16);
        }
        resume(position, 1, 5);
        // The fourth result is published but not yet in the header, and the fifth is copied but not published.
        StockQueue.overwrite(file, StockQueue.offsets(dir).get(4), new byte[Integer.BYTES]);
        StockQueue.overwrite(file, 64, staleHeader);
        Sink<Reject> sink = open(position);
        give(sink, 1, 7);
        SinkPosition later = new SinkPosition(7, sink.checkpoint());
        sink.close();
        try (ChronicleQueue queue = StockQueue.open(dir)) {
            assertThat(QueuePosition.read(later.bytes()).orElseThrow().index()).isEqualTo(queue.firstIndex() + 6);
        }
        resume(later, 7, 8);
        assertThat(held()).isEqualTo(upTo(8));
    }

    @Test
    void aNearlyFullDiskStopsItWithTheQueueSound() throws IOException {
        SinkPosition position = run(1, 1);
        Sink<Reject> sink = open(position);
        give(sink, 1, 2);
        usableBytes = 1 << 20;
        nowMillis += 2000;
        assertThatThrownBy(() -> give(sink, 2, 3))
                .isInstanceOf(OutputException.class)
                .hasMessageContaining("nearly full");
        sink.close();
        usableBytes = Long.MAX_VALUE;
        resume(position, 1, 4);
        assertThat(held()).isEqualTo(upTo(4));
    }

    @Test
    void theRemovalOfTheFileInUseIsNoticed() throws IOException {
        Sink<Reject> sink = open(SinkPosition.BEGINNING);
        give(sink, 0, 1);
        Files.delete(StockQueue.files(dir).get(0));
        assertThatThrownBy(sink::checkpoint).hasMessageContaining("was removed");
        sink.close();
    }
}
