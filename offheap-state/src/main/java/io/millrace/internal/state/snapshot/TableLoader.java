package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotTable;
import java.util.List;

/**
 * Fills one table, on all of its workers, from a chain. It reads the newest layer first and passes over what it has met
 * before, so each slot is made and scheduled once, and the tables never hold more than they end with.
 */
final class TableLoader {
    private final LayeredTable source;
    private final OffHeapTable[] parts;
    private final SnapshotFormat format;

    TableLoader(LayeredTable source, List<SlotTable> parts) {
        this.source = source;
        this.parts = parts.stream().map(OffHeapTable::of).toArray(OffHeapTable[]::new);
        format = new SnapshotFormat(source.shape);
        for (OffHeapTable part : this.parts) {
            if (!part.shape().equals(source.shape)) {
                String fault = "holds '" + source.name + "' as " + source.shape + ", but this job has " + part.shape();
                throw new SnapshotException(source.newestFile, fault);
            }
        }
        source.requireBase();
    }

    void load(MemoryAccount scratch) {
        try (SlotKeySet removed = new SlotKeySet(source.shape.keyBytes(), scratch)) {
            for (Layer layer : source.layers) {
                try (RecordCursor cursor = new RecordCursor(layer, scratch)) {
                    while (cursor.next()) {
                        loadBatch(cursor, removed);
                    }
                }
            }
        }
    }

    private void loadBatch(RecordCursor batch, SlotKeySet removed) {
        for (int i = 0; i < batch.size(); i++) {
            long keyHash = batch.keyHash(i);
            owner(keyHash).prefetch(keyHash, SnapshotFormat.namespace(batch.record(i)));
            removed.prefetch(batch.record(i), keyHash);
        }
        for (int i = 0; i < batch.size(); i++) {
            long record = batch.record(i);
            long keyHash = batch.keyHash(i);
            OffHeapTable table = owner(keyHash);
            if (removed.contains(record, keyHash)
                    || table.peek(SnapshotFormat.key(record), keyHash, SnapshotFormat.namespace(record))
                            != SlotTable.NONE) {
                continue;
            }
            if (SnapshotFormat.isTombstone(record)) {
                removed.add(record, keyHash);
            } else {
                format.restoreSlot(record, keyHash, table);
            }
        }
    }

    private OffHeapTable owner(long keyHash) {
        return parts[KeyHash.owner(keyHash, parts.length)];
    }
}
