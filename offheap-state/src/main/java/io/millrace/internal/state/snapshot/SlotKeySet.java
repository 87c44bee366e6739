package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;

/** A set of (key, namespace) pairs from snapshot records, in native memory. */
final class SlotKeySet implements AutoCloseable {
    private final OffHeapTable names;

    SlotKeySet(int keyBytes, MemoryAccount account) {
        names = new OffHeapTable(new SlotShape(keyBytes, 0), account);
    }

    void prefetch(long record, long keyHash) {
        names.prefetch(keyHash, SnapshotFormat.namespace(record));
    }

    boolean contains(long record, long keyHash) {
        return names.size() > 0
                && names.peek(SnapshotFormat.key(record), keyHash, SnapshotFormat.namespace(record)) != SlotTable.NONE;
    }

    /** Adds a name that the set lacks. */
    void add(long record, long keyHash) {
        names.create(SnapshotFormat.key(record), keyHash, SnapshotFormat.namespace(record), 0);
    }

    @Override
    public void close() {
        names.close();
    }
}
