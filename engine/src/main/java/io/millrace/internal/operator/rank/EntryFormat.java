package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.sorted.SortKeys;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Float64Column;
import java.util.Arrays;

/**
 * The stored form of a row that is to be sorted. It begins with a <em>sort key</em>: words that are compared in turn, as signed
 * numbers. Each column of the {@link Ordering} has its own words there, and then one that parts a null from the value whose words it
 * borrows. The key ends with the row's <em>place</em>, a number that rises with arrival, so no two keys are equal.
 *
 * <pre>
 * | columns of the order | event time, if the latest are first | place | rank | event time | row |
 * </pre>
 */
public final class EntryFormat {
    private final Part[] parts;
    private final boolean latestFirst;
    private final RowCodec codec;
    private final int orderBytes;
    private final int keyBytes;
    private final int bytes;

    /** @param flip all ones for a column that descends, and otherwise 0 */
    private record Part(int column, int bytes, boolean isFloat, long flip, boolean nullsFirst) {}

    public EntryFormat(RowLayout layout, Ordering ordering) {
        parts = ordering.measures().stream()
                .map(measure -> new Part(
                        layout.schema().column(measure.column()).index(),
                        layout.field(measure.column()).bytes(),
                        layout.schema().column(measure.column()) instanceof Float64Column,
                        measure.highestFirst() ? -1 : 0,
                        measure.nullsFirst()))
                .toArray(Part[]::new);
        latestFirst = ordering.latestFirst();
        codec = new RowCodec(layout);
        orderBytes =
                Arrays.stream(parts).mapToInt(part -> part.bytes + Long.BYTES).sum() + (latestFirst ? Long.BYTES : 0);
        keyBytes = orderBytes + Long.BYTES;
        bytes = keyBytes + 2 * Long.BYTES + layout.paddedBytes();
    }

    public int bytes() {
        return bytes;
    }

    public int keyBytes() {
        return keyBytes;
    }

    /** Writes the sort key of a position of a batch. */
    public void writeKey(Batch batch, int row, long place, long entry) {
        long next = entry;
        for (Part part : parts) {
            Vector values = batch.column(part.column);
            boolean isNull = values.isNull(row);
            if (isNull) {
                for (int at = 0; at < part.bytes; at += Long.BYTES) {
                    Memory.putLong(next + at, part.nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE);
                }
            } else {
                writeValue(part, values, row, next);
            }
            Memory.putLong(next + part.bytes, !isNull ? 0 : part.nullsFirst ? -1 : 1);
            next += part.bytes + Long.BYTES;
        }
        if (latestFirst) {
            Memory.putLong(next, ~batch.timeline().times()[row]);
        }
        setPlace(entry, place);
    }

    private static void writeValue(Part part, Vector values, int row, long to) {
        long word = values.words()[row];
        if (values.isText()) {
            values.store(row, to, part.bytes);
            for (long at = to; at < to + part.bytes; at += Long.BYTES) {
                Memory.putLong(at, Long.reverseBytes(Memory.getLong(at)) ^ Long.MIN_VALUE ^ part.flip);
            }
        } else if (values.isWide()) {
            Memory.putLong(to, values.high(row) ^ part.flip);
            Memory.putLong(to + Long.BYTES, word ^ Long.MIN_VALUE ^ part.flip);
        } else {
            Memory.putLong(to, (part.isFloat ? SortKeys.ofDouble(word) : word) ^ part.flip);
        }
    }

    /** Writes all that follows the sort key, with a rank of 0. */
    public void writeRow(Batch batch, int row, long entry) {
        setRank(entry, 0);
        Memory.putLong(entry + keyBytes + Long.BYTES, batch.timeline().times()[row]);
        codec.store(batch, row, row(entry));
    }

    /** Sets the first columns of a batch, at a position, from an entry's row. */
    public void load(long entry, Batch batch, int position) {
        codec.load(row(entry), batch, position);
    }

    public long row(long entry) {
        return entry + keyBytes + 2 * Long.BYTES;
    }

    public long time(long entry) {
        return Memory.getLong(entry + keyBytes + Long.BYTES);
    }

    long place(long entry) {
        return latestFirst ? ~Memory.getLong(entry + orderBytes) : Memory.getLong(entry + orderBytes);
    }

    void setPlace(long entry, long place) {
        Memory.putLong(entry + orderBytes, latestFirst ? ~place : place);
    }

    long rank(long entry) {
        return Memory.getLong(entry + keyBytes);
    }

    void setRank(long entry, long rank) {
        Memory.putLong(entry + keyBytes, rank);
    }

    /** Orders two entries by their whole sort keys. */
    int compare(long entry, long other) {
        return compare(entry, other, keyBytes);
    }

    /** Orders two entries without regard to their places, so that peers are equal. */
    public int compareValues(long entry, long other) {
        return compare(entry, other, orderBytes);
    }

    private static int compare(long entry, long other, int bytes) {
        for (int at = 0; at < bytes; at += Long.BYTES) {
            long word = Memory.getLong(entry + at);
            long otherWord = Memory.getLong(other + at);
            if (word != otherWord) {
                return word < otherWord ? -1 : 1;
            }
        }
        return 0;
    }

    /** Whether two entries have the same row and event time. */
    boolean haveSameRow(long entry, long other) {
        int from = keyBytes + Long.BYTES;
        return time(entry) == time(other) && Memory.equalWords(entry + from, other + from, bytes - from);
    }
}
