package io.millrace.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.fuzz.Fuzzing;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.read.JournalFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Coverage-guided fuzzing: short and seeded, or for {@code -Dmillrace.fuzzSeconds} with a new seed. */
@EnabledOnOs(
        value = {OS.LINUX, OS.MAC},
        disabledReason = "Jazzer is started as on Unix")
class JournalFuzzTest {
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void editedFilesGiveTheWrittenEntriesOrAnError(@TempDir Path dir, @TempDir Path corpus) throws Exception {
        List<JournalFile> files = TestJournal.write(dir, TestJournal.SMALL_FILES, 30);
        assertThat(files).hasSizeGreaterThan(1);
        long entry = TestJournal.positionOf(files.get(0), 2);
        for (long document : new long[] {QueueFormat.HEAD_POSITION, entry, QueueFormat.LAST_DOCUMENT_OFFSET - 12}) {
            ByteBuffer edits = ByteBuffer.allocate(16);
            edits.putShort((short) 0x0400).putChar((char) (document + 12)).putInt(1);
            edits.putShort((short) 0x0100).putChar((char) document);
            Files.write(corpus.resolve("seed" + document), edits.array());
        }
        Fuzzing.run(JournalFuzzer.class, corpus, 500, "--target_args=" + dir, "-max_len=48");
    }
}
