package io.millrace.benchmarks.jmh;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;

/** A new journal that takes entries of a fixed number of rows. */
final class OpenJournal implements AutoCloseable {
    /** About the width of a trade before it is packed. */
    private static final int ROW_BYTES = 48;

    private final DirectoryLock lock;
    private final JournalWriter writer;
    private final NativeBuffer payload;
    private final int payloadBytes;
    private long clockNanos;

    OpenJournal(JournalSpace space, int rowsPerEntry) {
        payloadBytes = rowsPerEntry * ROW_BYTES;
        payload = new NativeBuffer(MemoryBudget.unlimited().account("payload"), payloadBytes);
        Memory.zero(payload.address(), payloadBytes);
        lock = DirectoryLock.acquire(space.directory());
        writer = JournalWriter.open(lock, space.journal(), JournalSettings.defaults(), Disk.REAL, () -> new byte[0]);
    }

    long append() {
        return writer.append(clockNanos++, payload.address(), payloadBytes);
    }

    @Override
    public void close() {
        writer.close();
        lock.close();
        payload.close();
    }
}
