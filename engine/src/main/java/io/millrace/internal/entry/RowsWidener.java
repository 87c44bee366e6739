package io.millrace.internal.entry;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import org.jspecify.annotations.Nullable;

/** Copies one source's entries of rows, with wider types for some columns, and nulls for those that it has gained. One thread uses it. */
final class RowsWidener {
    /** The most that a packed run takes besides a word for each row: its header, its step, and the bytes that must follow it. */
    private static final int RUN_BYTES = PackedWords.HEADER_BYTES + 2 * Long.BYTES;

    private static final int GAINED = -1;

    private final RowLayout from;
    private final RowLayout to;

    /** For each column of the result, the index of the stored one, or {@link #GAINED}. */
    private final int[] sources;
    /** By stored column. Null for those whose values are stored as before. */
    private final @Nullable Rescaler[] rescalers;

    private final ColumnDecoder[] decoders;
    private final long[] lows = new long[1];
    private long[] highs = {};
    private PackedWords packer = new PackedWords(0);

    RowsWidener(Schema stored, Schema wide) {
        from = new RowLayout(stored);
        to = new RowLayout(wide);
        sources = wide.columns().stream()
                .mapToInt(column ->
                        stored.has(column.name()) ? stored.column(column.name()).index() : GAINED)
                .toArray();
        rescalers = new Rescaler[stored.columns().size()];
        decoders = new ColumnDecoder[rescalers.length];
        for (Column was : stored.columns()) {
            ColumnType now = wide.column(was.name()).type();
            if (now.family() == ColumnType.Family.DECIMAL && !now.equals(was.type())) {
                rescalers[was.index()] = new Rescaler(was, now);
            }
        }
        makeRoom(1);
    }

    private void makeRoom(int rows) {
        highs = new long[rows];
        packer = new PackedWords(rows);
        for (Column column : from.schema().columns()) {
            // Columns that are not rescaled are only stepped over, and need no room.
            Vector vector = new Vector(column.type(), rescalers[column.index()] == null ? 0 : rows);
            decoders[column.index()] = new ColumnDecoder(vector, new TextDictionary());
        }
    }

    /** The room that {@link #write} needs for an entry. */
    long mostBytes(Entry entry) {
        PackedRows.check(entry.tailBytes(from.rowBytes()) >= 0);
        long rows = entry.rowCount();
        return entry.bytes()
                + Long.BYTES
                + (entry.isPacked() ? 2L * sources.length * (RUN_BYTES + rows * Long.BYTES) : rows * to.rowBytes());
    }

    /** Writes the wider entry at an address, and returns its length. */
    int write(Entry entry, long address) {
        long start = entry.rows() - Entry.HEADER_BYTES;
        long rows = copy(start, entry.rows(), address);
        long rowsEnd = entry.isPacked() ? writePacked(entry, rows) : writeWhole(entry, rows);
        return Math.toIntExact(
                copy(entry.rows() + entry.rowsBytes(from.rowBytes()), start + entry.bytes(), rowsEnd) - address);
    }

    private static long copy(long start, long end, long target) {
        Memory.copy(start, target, end - start);
        return target + (end - start);
    }

    private long writePacked(Entry entry, long address) {
        int rows = entry.rowCount();

        if (highs.length < rows) {
            makeRoom(rows);
        }
        long limit = PackedRows.columnsEnd(entry);
        long column = PackedRows.columns(entry);
        long target = copy(entry.rows(), column, address);
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] == GAINED) {
                target = writeNulls(to.schema().columns().get(i).type(), to.field(i), rows, target);
                continue;
            }
            ColumnDecoder decoder = decoders[sources[i]];
            long end = decoder.wrap(column, rows, limit);
            Rescaler rescaler = rescalers[sources[i]];
            if (rescaler == null) {
                target = copy(column, end, target);
            } else {
                decoder.read(0, rows);
                for (int row = 0; row < rows; row++) {
                    highs[row] = decoder.vector.high(row);
                }
                rescaler.apply(decoder.vector.words(), highs, rows);
                target = pack(decoder.vector.words(), rows, copy(column, decoder.wordsAddress(), target));
                target = to.field(i).bytes() > Long.BYTES ? pack(highs, rows, target) : target;
            }
            column = end;
        }
        target = copy(limit, limit + PackedRows.TIMES_BYTES, target);
        Memory.putInt(address, (int) (target - address));
        return target;
    }

    /** Null texts are written as inline ones of no length, since no id is theirs. */
    private long writeNulls(ColumnType type, RowField field, int rows, long address) {
        boolean isText = type.family() == ColumnType.Family.TEXT;
        Memory.putByte(address, (byte) (PackedRows.NULLS_FLAG | (isText ? PackedRows.INLINE_TEXT_FLAG : 0)));
        long at = address + 1;
        for (int i = 0; i < PackedRows.nullBytes(rows); i++) {
            Memory.putByte(at++, (byte) -1);
        }
        // A run of zeros is a header of zeros, and so is the length of no text.
        int zeros = PackedWords.HEADER_BYTES
                + (isText ? Integer.BYTES : field.bytes() > Long.BYTES ? PackedWords.HEADER_BYTES : 0);
        Memory.zero(at, zeros);
        return at + zeros;
    }

    private long pack(long[] words, int rows, long address) {
        packer.measure(words, rows);
        return packer.write(words, rows, address);
    }

    /** For an entry of version 1, which stays one. */
    private long writeWhole(Entry entry, long address) {
        long bytes = (long) entry.rowCount() * to.rowBytes();
        Memory.zero(address, bytes);
        for (long row = 0; row < entry.rowCount(); row++) {
            long source = entry.rows() + row * from.rowBytes();
            long target = address + row * to.rowBytes();
            for (int i = 0; i < sources.length; i++) {
                if (sources[i] == GAINED) {
                    continue;
                }
                RowField field = from.field(sources[i]);
                Rescaler rescaler = rescalers[sources[i]];
                if (field.isPresent(source) && rescaler == null) {
                    Memory.copy(source + field.offset(), target + to.field(i).offset(), field.bytes());
                    to.field(i).markPresent(target);
                } else if (field.isPresent(source) && rescaler != null) {
                    lows[0] = field.getLong(source);
                    highs[0] = field.getHigh(source);
                    rescaler.apply(lows, highs, 1);
                    to.field(i).putDecimal(target, highs[0], lows[0]);
                }
            }
        }
        return address + bytes;
    }
}
