package io.millrace.internal.state.table;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The widths of a table's slots, in whole words.
 *
 * @param keyBytes the width of a key, which is 0 where there is only one
 * @param valueBytes the width of a value
 * @param blobOffsets the offsets, in bytes, of the words of the value that are {@code Blobs} handles
 */
public record SlotShape(int keyBytes, int valueBytes, List<Integer> blobOffsets) {
    public SlotShape {
        if (keyBytes < 0 || valueBytes < 0 || keyBytes % Long.BYTES != 0 || valueBytes % Long.BYTES != 0) {
            throw new IllegalArgumentException("Widths must be whole words: key " + keyBytes + ", value " + valueBytes);
        }
        blobOffsets = List.copyOf(blobOffsets);
        for (int offset : blobOffsets) {
            if (offset < 0 || offset >= valueBytes || offset % Long.BYTES != 0) {
                throw new IllegalArgumentException(
                        "A blob's handle must be a word of the value: offset " + offset + ", value " + valueBytes);
            }
        }
    }

    public SlotShape(int keyBytes, int valueBytes) {
        this(keyBytes, valueBytes, List.of());
    }

    /** Each offset once and ascending, which is the order in which blobs are stored. */
    public int[] orderedBlobOffsets() {
        return blobOffsets.stream()
                .mapToInt(Integer::intValue)
                .sorted()
                .distinct()
                .toArray();
    }

    /** Writes the widths, the number of blobs and each blob's offset, as 4 bytes each. Snapshots and RocksDB store this. */
    public void write(ByteBuffer out) {
        out.putInt(keyBytes).putInt(valueBytes).putInt(blobOffsets.size());
        blobOffsets.forEach(out::putInt);
    }

    /** Reads what {@link #write} wrote. */
    public static SlotShape read(ByteBuffer in) {
        int keyBytes = in.getInt();
        int valueBytes = in.getInt();
        List<Integer> blobOffsets = new ArrayList<>();
        for (int count = in.getInt(); count > 0; count--) {
            blobOffsets.add(in.getInt());
        }
        return new SlotShape(keyBytes, valueBytes, blobOffsets);
    }
}
