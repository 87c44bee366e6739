package io.millrace.connectors.internal.input;

import io.millrace.connectors.internal.records.ByteRun;
import io.millrace.connectors.internal.records.Records;
import java.util.Arrays;

/** A copy of a record's cells, to which more can be added. It is reused for record after record. */
final class CopiedCells {
    private final ByteRun bytes = new ByteRun();
    private int[] ends = new int[8];
    private int count;

    /** Starts again with the first cells of a record. */
    void copy(Records record, int cells) {
        bytes.keep(0);
        count = 0;
        for (int cell = 0; cell < cells; cell++) {
            bytes.add(record, cell);
            endCell();
        }
    }

    void add(ByteRun cell) {
        bytes.add(cell);
        endCell();
    }

    private void endCell() {
        if (count == ends.length) {
            ends = Arrays.copyOf(ends, 2 * count);
        }
        ends[count++] = bytes.size();
    }

    byte[] bytes() {
        return bytes.bytes();
    }

    int start(int cell) {
        return cell == 0 ? 0 : ends[cell - 1];
    }

    int end(int cell) {
        return ends[cell];
    }
}
