package io.millrace.internal.runtime;

import io.millrace.internal.journal.MemoryWatcher;
import io.millrace.internal.state.memory.MemoryCheck;
import java.nio.file.Path;

/** Brings the journal under the {@link MemoryCheck}, whose module it cannot see. The journal loads this as a service. */
public final class JournalMemoryCheck implements MemoryWatcher {
    @Override
    public void mapped(long address, long bytes, Path file) {
        MemoryCheck.allocated(address, bytes, file.toString());
    }

    @Override
    public void unmapping(long address) {
        MemoryCheck.freed(address);
    }

    @Override
    public void reading(long address, long bytes) {
        MemoryCheck.access(address, bytes);
    }
}
