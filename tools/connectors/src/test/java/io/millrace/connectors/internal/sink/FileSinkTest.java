package io.millrace.connectors.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.RowOutput;
import io.millrace.connectors.spelling.Format;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FileSinkTest {
    private static final int RESULTS = 3500;

    @TempDir
    Path dir;

    @ParameterizedTest
    @EnumSource(names = {"CSV", "JSONL", "TABLE"})
    void theFileEndsTheSameWhateverWasLeftAfterEachCheckpoint(Format format) throws IOException {
        Path undisturbed = dir.resolve("undisturbed");
        run(sink(undisturbed, format), SinkPosition.BEGINNING, 0, RESULTS);
        Random random = new Random(1);
        for (int round = 0; round < 5; round++) {
            Path file = Files.writeString(dir.resolve("disturbed"), "an older run\n".repeat(round));
            SinkPosition checkpointed = SinkPosition.BEGINNING;
            while (checkpointed.results() < RESULTS) {
                int from = (int) checkpointed.results();
                int to = Math.min(RESULTS, from + random.nextInt(900));
                checkpointed = run(sink(file, format), checkpointed, random.nextInt(from, to + 1), to);
                long safeBytes = Files.size(file);
                run(sink(file, format), checkpointed, to, to + random.nextInt(900));
                tear(file, safeBytes, random);
            }
            run(sink(file, format), checkpointed, RESULTS, RESULTS);
            assertThat(file).hasSameBinaryContentAs(undisturbed);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "JSONL", "TABLE"})
    void aRecoveryThatGivesTheSameBytesWritesNothing(Format format) throws IOException {
        Path file = dir.resolve("out");
        SinkPosition checkpointed = run(sink(file, format), SinkPosition.BEGINNING, 0, 1200);
        run(sink(file, format), checkpointed, 1200, RESULTS);
        FileTime longAgo = FileTime.fromMillis(1_000_000);
        Files.setLastModifiedTime(file, longAgo);

        run(sink(file, format), checkpointed, RESULTS, RESULTS);
        assertThat(Files.getLastModifiedTime(file)).isEqualTo(longAgo);
    }

    @Test
    void aPositionOfANewerVersionIsRefused() throws IOException {
        Path file = dir.resolve("out");
        byte[] position =
                run(sink(file, Format.CSV), SinkPosition.BEGINNING, 0, 1).bytes();
        position[4]++;
        assertThatThrownBy(() -> sink(file, Format.CSV).open(new SinkPosition(1, position)))
                .hasMessageContaining("version 2");
    }

    /** Cuts off some of what follows a length, and may garble the last byte that is left. */
    private static void tear(Path file, long safeBytes, Random random) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes = Arrays.copyOf(bytes, (int) random.nextLong(safeBytes, bytes.length + 1L));
        if (bytes.length > safeBytes && random.nextBoolean()) {
            bytes[bytes.length - 1] = 0;
        }
        Files.write(file, bytes);
    }

    private static Sink<Reject> sink(Path file, Format format) {
        return RowOutput.file(file).format(format).rejects();
    }

    /** Calls a sink as an engine would whose journal has the results before {@code journaled}. */
    private static SinkPosition run(Sink<Reject> sink, SinkPosition checkpointed, int journaled, int to)
            throws IOException {
        give(sink, (int) sink.open(checkpointed), journaled);
        sink.recovered();
        give(sink, journaled, to);
        SinkPosition position = new SinkPosition(to, sink.checkpoint());
        sink.force();
        sink.close();
        return position;
    }

    /** The cells widen as they go, and the flushes fall differently from each start. */
    private static void give(Sink<Reject> sink, int from, int to) throws IOException {
        for (int i = from; i < to; i++) {
            sink.accept(new Reject("é".repeat(i / 300), i, "", "a\tb", "\"" + i + "\n"));
            if ((i - from) % 401 == 7) {
                sink.flush();
            }
        }
        sink.flush();
    }
}
