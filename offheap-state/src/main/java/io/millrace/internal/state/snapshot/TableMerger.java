package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.table.KeyHash;
import java.io.IOException;
import java.util.BitSet;

/**
 * Merges the layers of one table into one section. It reads the newest first and remembers only the names in deltas,
 * since nothing lies beneath a whole layer, so a base of any size streams through.
 */
record TableMerger(LayeredTable source, MemoryAccount scratch) {

    void writeTo(SnapshotWriter writer) throws IOException {
        MappedOutput out = writer.beginSection();
        long offset = out.position();
        try (SlotKeySet met = new SlotKeySet(source.shape.keyBytes(), scratch)) {
            for (Layer layer : source.layers) {
                BitSet deltaGroups = layer.deltaGroups();
                try (RecordCursor cursor = new RecordCursor(layer, scratch)) {
                    while (cursor.next()) {
                        mergeBatch(cursor, deltaGroups, met, out);
                    }
                }
            }
        }
        long bytes = out.position() - offset;
        long liveBytes = source.wholeGroups.equals(source.groups) ? bytes : source.liveBytes();
        writer.endSection(
                new Section(source.name, source.shape, source.groups, source.wholeGroups, offset, bytes, liveBytes));
    }

    private void mergeBatch(RecordCursor batch, BitSet deltaGroups, SlotKeySet met, MappedOutput out)
            throws IOException {
        for (int i = 0; i < batch.size(); i++) {
            met.prefetch(batch.record(i), batch.keyHash(i));
        }
        for (int i = 0; i < batch.size(); i++) {
            long record = batch.record(i);
            long keyHash = batch.keyHash(i);
            if (met.contains(record, keyHash)) {
                continue;
            }
            int group = KeyHash.group(keyHash);
            if (deltaGroups.get(group)) {
                met.add(record, keyHash);
            }
            if (!SnapshotFormat.isTombstone(record) || !source.wholeGroups.get(group)) {
                out.putWords(record, SnapshotFormat.length(record));
            }
        }
    }
}
