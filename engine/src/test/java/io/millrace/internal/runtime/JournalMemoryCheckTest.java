package io.millrace.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccessError;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.Page;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@DisabledIfSystemProperty(named = "millrace.checkMemory", matches = "false")
class JournalMemoryCheckTest {
    @Test
    void payloadsAreCheckedOnTheirWayInAndOut(@TempDir Path directory) {
        Path journal = directory.resolve("journal");
        try (DirectoryLock lock = DirectoryLock.acquire(directory);
                JournalWriter writer = JournalWriter.open(
                        lock, journal, new JournalSettings(40 << 20, 0), Disk.REAL, () -> new byte[0]);
                Page payload = MemoryBudget.unlimited().account("payload").allocate(64)) {
            Memory.putLong(payload.address(), 7);
            writer.append(0, payload.address(), 64);
            assertThatThrownBy(() -> writer.append(0, payload.address(), 65))
                    .hasStackTraceContaining("overruns the 64 bytes of 'payload'");
        }
        long address;
        try (JournalCursor cursor = JournalCursor.open(journal)) {
            assertThat(cursor.next()).isTrue();
            address = cursor.payloadAddress();
            assertThat(Memory.getLong(address)).isEqualTo(7);
        }
        assertThatThrownBy(() -> Memory.getLong(address))
                .isInstanceOf(MemoryAccessError.class)
                .hasMessageContainingAll("use after free", journal.toString());
    }
}
