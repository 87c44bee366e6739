package io.millrace.internal.operator.rolling;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import java.util.List;

/**
 * One column's values in a key's last row and the n before it, in a ring that grows until it holds them all.
 *
 * <pre>
 * head: | rows so far | ring |
 * ring: | (1 if present, the value's words)... |
 * </pre>
 */
final class LaggedValues extends StoredRollingState {
    private static final int RING_OFFSET = Long.BYTES;
    private static final int MAX_RING_BYTES = 1 << 28;

    private final int from;
    private final int entries;
    private final int entryBytes;

    LaggedValues(Setup setup, RollingColumn.Lag lag, String name) {
        super(setup, List.of(name), 2 * Long.BYTES, List.of(RING_OFFSET));
        from = setup.input().schema().column(lag.column()).index();
        entries = lag.rows() + 1;
        entryBytes = entryBytes(setup.input().field(from));
    }

    static void checkFits(RollingColumn.Lag lag, RowLayout input) {
        int most = MAX_RING_BYTES / entryBytes(input.field(lag.column())) - 1;
        if (lag.rows() > most) {
            throw new IllegalArgumentException("lag can look back by at most " + most + " rows of '" + lag.column()
                    + "', not " + lag.rows() + ".");
        }
    }

    private static int entryBytes(RowField value) {
        return Long.BYTES + value.bytes();
    }

    @Override
    void add(long head, Batch batch, int row, long time) {
        long rows = Memory.getLong(head);
        if (rows < entries) {
            table.blobs().resize(head + RING_OFFSET, (int) (rows + 1) * entryBytes);
        }
        long entry = entry(head, rows);
        Memory.putLong(entry, batch.column(from).isNull(row) ? 0 : 1);
        batch.column(from).store(row, entry + Long.BYTES, entryBytes - Long.BYTES);
        Memory.putLong(head, rows + 1);
    }

    @Override
    void write(long head, Batch results, int row) {
        long number = Memory.getLong(head) - entries;
        if (number >= 0 && Memory.getLong(entry(head, number)) != 0) {
            results.column(columns[0]).load(row, entry(head, number) + Long.BYTES, entryBytes - Long.BYTES);
        } else {
            results.column(columns[0]).setNull(row);
        }
    }

    private long entry(long head, long number) {
        return table.blobs().address(head + RING_OFFSET) + (number % entries) * entryBytes;
    }
}
