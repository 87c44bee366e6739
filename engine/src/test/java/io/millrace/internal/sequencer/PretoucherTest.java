package io.millrace.internal.sequencer;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.journal.write.PretouchLimit;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.system.Kernel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PretoucherTest {
    private static final int ENTRY_BYTES = 50_000;
    private static final int ENTRIES = 1000;

    @TempDir
    Path directory;

    @Test
    void itCoversMostOfAJournalOnceAndLeavesEveryEntrySound() {
        List<Long> populated = new ArrayList<>();
        Path journalDir = directory.resolve("journal");
        try (DirectoryLock lock = DirectoryLock.acquire(directory);
                JournalWriter writer = JournalWriter.open(
                        lock, journalDir, new JournalSettings(40 << 20, 0), Disk.REAL, () -> new byte[0]);
                NativeBuffer payload = new NativeBuffer(MemoryBudget.unlimited().account("payload"), ENTRY_BYTES)) {
            Pretoucher pretoucher = new Pretoucher(writer.pretouchLimit(), (address, bytes) -> {
                Kernel.populate(address, bytes);
                return populated.add(address);
            });
            for (long entry = 1; entry <= ENTRIES; entry++) {
                Memory.putLong(payload.address(), entry);
                writer.append(0, payload.address(), ENTRY_BYTES);
                for (int steps = 0; pretoucher.step(); steps++) {
                    assertThat(steps).isLessThan(PretouchLimit.LEAD_BYTES / PretouchLimit.STEP_BYTES);
                }
                assertThat(populated.isEmpty()).isEqualTo(writer.pretouchLimit().address() == 0 && entry < ENTRIES / 2);
            }
            // Its mapping is gone now.
            long stale = populated.get(0);
            Kernel.populate(stale, PretouchLimit.STEP_BYTES);
        }
        assertThat((long) populated.size() * PretouchLimit.STEP_BYTES)
                .isBetween(ENTRIES * ENTRY_BYTES * 8L / 10, ENTRIES * ENTRY_BYTES * 12L / 10);
        try (JournalCursor cursor = JournalCursor.open(journalDir)) {
            for (long entry = 1; entry <= ENTRIES; entry++) {
                assertThat(cursor.next()).isTrue();
                assertThat(Memory.getLong(cursor.payloadAddress())).isEqualTo(entry);
            }
        }
    }
}
