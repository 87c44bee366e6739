package io.millrace.internal.entry;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Packs a writer's rows, as {@link PackedRows} says: it measures them, and then writes them. */
final class RowsEncoder {
    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final ColumnEncoder[] columns;
    private final @Nullable ColumnEncoder time;
    private int[] newIds = new int[1];
    private int newIdCount;
    private int definitionBytes;
    private int bytes;

    /** {@code timeColumn} is the index of the event-time column, or -1. */
    RowsEncoder(Batch batch, int timeColumn) {
        columns = IntStream.range(0, batch.columnCount())
                .mapToObj(i -> new ColumnEncoder(batch.column(i), i == timeColumn))
                .toArray(ColumnEncoder[]::new);
        time = timeColumn < 0 ? null : columns[timeColumn];
    }

    /** Returns the bytes that the first rows will take. The ids that they define then count as journaled. */
    int measure(int rows, SymbolTable symbols) {
        symbols.beginEntry(rows);
        newIdCount = 0;
        definitionBytes = 0;
        int columnBytes = 0;
        for (ColumnEncoder column : columns) {
            columnBytes += column.measure(rows, symbols);
            long[] ids = column.ids();
            if (ids != null && symbols.hasUndefined()) {
                gatherNewIds(ids, rows, symbols);
            }
        }
        bytes = PackedRows.FRAME_BYTES + definitionBytes + columnBytes;
        return bytes;
    }

    private void gatherNewIds(long[] ids, int rows, SymbolTable symbols) {
        if (newIds.length < newIdCount + rows) {
            newIds = Arrays.copyOf(newIds, 2 * (newIdCount + rows));
        }
        int first = newIdCount;
        int count = first;
        for (int i = 0; i < rows; i++) {
            if (symbols.takeUndefined((int) ids[i])) {
                newIds[count++] = (int) ids[i];
            }
        }
        // This loop is short, so it also takes the cache misses of the texts together.
        long sum = 0;
        for (int i = first; i < count; i++) {
            long reference = symbols.dictionary().reference(newIds[i]);
            definitionBytes += PackedRows.DEFINITION_HEADER_BYTES + TextPool.length(reference);
            sum += symbols.dictionary().pool().word(reference, 0);
        }
        touched = sum;
        newIdCount = count;
    }

    /** Writes the rows that were measured, and returns the address after them. */
    long write(int rows, SymbolTable symbols, long address) {
        Memory.putInt(address, bytes);
        Memory.putInt(address + PackedRows.DEFINITION_BYTES_OFFSET, definitionBytes);
        long at = address + PackedRows.DEFINITIONS_OFFSET;
        for (int i = 0; i < newIdCount; i++) {
            at = PackedRows.putDefinition(at, newIds[i], symbols.dictionary());
        }
        for (ColumnEncoder column : columns) {
            at = column.write(rows, symbols, at);
        }
        Memory.putLong(at, time == null ? Nanos.BEGINNING : time.words().least());
        Memory.putLong(at + Long.BYTES, time == null ? Nanos.END : time.words().greatest());
        return at + PackedRows.TIMES_BYTES;
    }
}
