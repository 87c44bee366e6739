package io.millrace.connectors.internal.records;

import java.util.Arrays;
import java.util.BitSet;

/** A copy of a record's cells, to which more can be added. It is reused for record after record. */
public final class CopiedCells {
    private final MutableBytes bytes = new MutableBytes();
    private int[] ends = new int[8];
    private final BitSet emptyTexts = new BitSet();
    private int count;

    /** Starts again with the first cells of a record. */
    public void copy(Records record, int cells) {
        bytes.keep(0);
        count = 0;
        emptyTexts.clear();
        for (int cell = 0; cell < cells; cell++) {
            bytes.add(record, cell);
            if (record.isEmptyText(cell)) {
                emptyTexts.set(cell);
            }
            endCell();
        }
    }

    public void add(MutableBytes cell) {
        bytes.add(cell);
        endCell();
    }

    private void endCell() {
        if (count == ends.length) {
            ends = Arrays.copyOf(ends, 2 * count);
        }
        ends[count++] = bytes.size();
    }

    public byte[] bytes() {
        return bytes.bytes();
    }

    public int start(int cell) {
        return cell == 0 ? 0 : ends[cell - 1];
    }

    public int end(int cell) {
        return ends[cell];
    }

    public boolean isEmptyText(int cell) {
        return emptyTexts.get(cell);
    }
}
