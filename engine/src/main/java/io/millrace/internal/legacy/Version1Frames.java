package io.millrace.internal.legacy;

import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import java.util.List;

/**
 * Converts the rows of a sliding frame of rolling columns from version 1 of the checkpoint. There each was a slot in the table
 * of heads, under its number, that began with what an entry of a chunk holds now. A key is converted when it is first needed,
 * so that state on RocksDB is not read whole.
 */
public record Version1Frames(
        SlotTable heads, SlotTable chunks, int entryBytes, int chunkBits, List<Integer> blobOffsets) {
    /** Moves all rows of a head's key, which are numbered from {@code oldest} up to {@code next}. */
    public void moveToChunks(long head, long keyHash, long oldest, long next) {
        long key = heads.key(head);
        long chunk = SlotTable.NONE;
        for (long number = oldest; number < next; number++) {
            long place = number & ((1L << chunkBits) - 1);
            if (number == oldest || place == 0) {
                chunk = chunks.create(key, keyHash, number >>> chunkBits, heads.origin(head));
            }
            long row = heads.find(key, keyHash, number);
            if (row == SlotTable.NONE) {
                throw new IllegalStateException("Row " + number + " of a rolling frame is missing from its state");
            }
            copy(row, chunk + place * entryBytes);
            heads.remove(row);
        }
    }

    private void copy(long row, long entry) {
        Memory.copyWords(row, entry, entryBytes);
        for (int offset : blobOffsets) {
            Memory.putLong(entry + offset, 0);
        }
        for (int offset : blobOffsets) {
            int length = heads.blobs().length(row + offset);
            if (length > 0) {
                Memory.copy(heads.blobs().address(row + offset), chunks.blobs().resize(entry + offset, length), length);
            }
        }
    }
}
