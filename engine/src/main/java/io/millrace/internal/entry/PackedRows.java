package io.millrace.internal.entry;

import io.millrace.error.MillraceException;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.state.memory.Memory;
import java.util.BitSet;

/**
 * The layout of an {@link Entry}'s rows from version 2 on. {@link RowsEncoder} writes it and {@link RowsDecoder} reads it.
 *
 * <pre>
 * rows:        | bytes of all this (4) | bytes of definitions (4) | definitions | columns | least time (8) | greatest (8) |
 * definition:  | id (4) | length (1) | text |
 * column:      | flags (1) | a bit for each row that is null, if any is | words | more |
 * </pre>
 *
 * The words, and the upper words that follow them in a decimal of over 18 digits, are {@link PackedWords}. A null is stored
 * as any other value of its column. The words of text are ids, or else lengths: then 4 bytes with their sum follow, and the
 * texts end to end.
 *
 * <p>An id is defined by the first entry that uses it in each journal file, and again after each checkpoint, so reading can
 * begin at either. The times are those of the writer's event-time column, and the ends of time if it had none.
 */
final class PackedRows {
    /** Bounds the work that an entry of a few bytes can ask for. */
    static final int MAX_ROWS = 1 << 15;

    static final int DEFINITION_BYTES_OFFSET = 4;
    static final int DEFINITIONS_OFFSET = 8;
    static final int DEFINITION_HEADER_BYTES = Integer.BYTES + 1;
    static final int TIMES_BYTES = 2 * Long.BYTES;

    /** The bytes of rows that have no definitions and no columns. */
    static final int FRAME_BYTES = DEFINITIONS_OFFSET + TIMES_BYTES;

    static final int NULLS_FLAG = 1;
    static final int INLINE_TEXT_FLAG = 2;

    /** The least and the greatest time are this column's. */
    static final int TIME_FLAG = 4;

    private PackedRows() {}

    static int nullBytes(int rows) {
        return (rows + Byte.SIZE - 1) / Byte.SIZE;
    }

    /** The address of the first column of an entry. */
    static long columns(Entry entry) {
        long bytes = Memory.getInt(entry.rows() + DEFINITION_BYTES_OFFSET);
        long columns = entry.rows() + DEFINITIONS_OFFSET + bytes;
        check(bytes >= 0 && columns <= columnsEnd(entry));
        return columns;
    }

    static long columnsEnd(Entry entry) {
        return entry.rows() + entry.rowsBytes(0) - TIMES_BYTES;
    }

    /** Writes a definition, and returns the address after it. */
    static long putDefinition(long address, int id, TextDictionary dictionary) {
        long reference = dictionary.reference(id);
        Memory.putInt(address, id);
        Memory.putByte(address + Integer.BYTES, (byte) TextPool.length(reference));
        return dictionary.pool().write(reference, address + DEFINITION_HEADER_BYTES);
    }

    static boolean hasDefinitions(Entry entry) {
        return Memory.getInt(entry.rows() + DEFINITION_BYTES_OFFSET) != 0;
    }

    /** Adds the ids that a sound entry defines to a set, and returns whether any was new to it. */
    static boolean addDefinedIds(Entry entry, BitSet ids) {
        boolean anyNew = false;
        long end = columns(entry);
        for (long at = entry.rows() + DEFINITIONS_OFFSET; at < end; ) {
            int id = Memory.getInt(at);
            anyNew |= !ids.get(id);
            ids.set(id);
            at += DEFINITION_HEADER_BYTES + Memory.getByte(at + Integer.BYTES);
        }
        return anyNew;
    }

    /** Adds an entry's definitions to a dictionary. */
    static void readDefinitions(Entry entry, TextDictionary dictionary) {
        long end = columns(entry);
        for (long at = entry.rows() + DEFINITIONS_OFFSET; at < end; ) {
            int id = Memory.getInt(at);
            int length = Memory.getByte(at + Integer.BYTES);
            long text = at + DEFINITION_HEADER_BYTES;
            at = text + length;
            check(id > 0 && id < TextDictionary.ID_LIMIT);
            check(length >= 0 && length <= TextDictionary.MAX_TEXT_BYTES && at <= end);
            dictionary.defineIfNew(id, text, length);
        }
    }

    /** A checksum shows that bytes are as they were written, and not that they make sense. */
    static void check(boolean sound) {
        if (!sound) {
            throw new MillraceException("The rows of a journal entry are malformed.");
        }
    }
}
