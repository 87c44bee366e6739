package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;

/** Collects rows of one batch, and writes them in the stored layout a column at a time. */
final class RowBatchWriter {

    private final RowLayout layout;
    private final RowCodec codec;
    private final int columns;
    private final int[] positions;
    private final long[] addresses;
    private Batch batch;
    private int count;

    RowBatchWriter(RowLayout layout, int capacity) {
        this.layout = layout;
        codec = new RowCodec(layout);
        columns = layout.schema().columns().size();
        positions = new int[capacity];
        addresses = new long[capacity];
        batch = Batch.view(layout.schema());
    }

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    void add(Batch from, int position) {
        if (batch != from) {
            batch = from;
        }
        positions[count++] = position;
    }

    int count() {
        return count;
    }

    /** For the caller to fill with where each row goes. Of rows with one address, the last stays. */
    long[] addresses() {
        return addresses;
    }

    /** Writes the rows, and forgets them. */
    void write() {
        int rows = count;
        count = 0;
        if (rows > 1 && !hasNulls()) {
            writeColumns(rows);
            return;
        }
        for (int i = 0; i < rows; i++) {
            codec.store(batch, positions[i], addresses[i]);
        }
    }

    private boolean hasNulls() {
        boolean any = false;
        for (int i = 0; i < columns; i++) {
            any |= batch.column(i).hasNulls();
        }
        return any;
    }

    private void writeColumns(int rows) {
        codec.store(batch, positions[0], addresses[0]);
        int end = 0;
        for (int i = 0; i < columns; i++) {
            RowField field = layout.field(i);
            batch.column(i).storeAll(positions, addresses, field.offset(), field.bytes(), 1, rows);
            end = field.offset() + field.bytes();
        }
        // What follows the columns says which are present, and so is the same in all.
        for (int offset = end; offset < layout.paddedBytes(); offset += Long.BYTES) {
            long presence = Memory.getLong(addresses[0] + offset);
            for (int i = 1; i < rows; i++) {
                Memory.putLong(addresses[i] + offset, presence);
            }
        }
    }
}
