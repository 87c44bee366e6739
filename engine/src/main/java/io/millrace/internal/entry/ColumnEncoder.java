package io.millrace.internal.entry;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.batch.WordBounds;
import io.millrace.internal.state.memory.Memory;
import org.jspecify.annotations.Nullable;

/** Packs one column of a writer's rows, as {@link PackedRows} says: it measures them, and then writes them. */
final class ColumnEncoder {
    /** A column is judged after this many texts. If under one in {@link #LEAST_REPEATS} had been seen, it does not repeat. */
    private static final int TRIAL_ROWS = 8192;

    private static final int LEAST_REPEATS = 8;

    /** For this many rows a column that does not repeat is not tried again. */
    private static final int INLINE_ROWS = 1 << 20;

    private final Vector vector;
    private final boolean isTime;
    private final PackedWords words;
    private final PackedWords highs;

    /** What is packed where that is not the vector's own words: ids, lengths, or words with their nulls filled. */
    private final long[] derived;

    private final long[] derivedHighs;
    private boolean isDerived;
    private boolean inline;
    private int textBytes;
    private int rowsOnTrial;
    private int newOnTrial;
    private int inlineRowsLeft;

    /** {@code isTime} marks the event-time column, whose range must be measured exactly. */
    ColumnEncoder(Vector vector, boolean isTime) {
        this.isTime = isTime;
        this.vector = vector;
        words = new PackedWords(vector.words().length);
        highs = new PackedWords(vector.highs().length);
        derived = new long[vector.words().length];
        derivedHighs = new long[vector.highs().length];
    }

    /** Returns the bytes that the first rows will take. */
    int measure(int rows, SymbolTable symbols) {
        int bytes = 1 + (vector.hasNulls() ? PackedRows.nullBytes(rows) : 0);
        isDerived = vector.isText() || vector.hasNulls();
        inline = vector.isText() && !findIds(rows, symbols);
        if (rows == 1 && !inline && !vector.hasNulls() && !vector.isWide()) {
            return bytes + words.measureOne(isDerived ? derived[0] : vector.words()[0]);
        }
        if (inline) {
            bytes += Integer.BYTES + findLengths(rows, symbols);
        } else if (vector.hasNulls()) {
            fillNulls(vector.isText() ? derived : vector.words(), derived, rows);
        }
        if (vector.isWide()) {
            if (isDerived) {
                fillNulls(vector.highs(), derivedHighs, rows);
            }
            bytes += highs.measureQuickly(isDerived ? derivedHighs : vector.highs(), rows);
        }
        long[] packed = isDerived ? derived : vector.words();
        return bytes + (isTime ? words.measure(packed, rows) : words.measureQuickly(packed, rows));
    }

    /** The range of the words that were measured. */
    PackedWords words() {
        return words;
    }

    /** The id at each position, if the rows that were measured go by id; else null. */
    long @Nullable [] ids() {
        return vector.isText() && !inline ? derived : null;
    }

    /** Returns false unless some row has a text, and each that does has an id. */
    private boolean findIds(int rows, SymbolTable symbols) {
        long[] given = vector.words();
        if (rows == 0 || (given[0] < 0 && areAllHandles(given, rows))) {
            return rows > 0;
        }
        if (inlineRowsLeft > 0) {
            inlineRowsLeft -= rows;
            return false;
        }
        boolean found = lookUp(rows, symbols);
        rowsOnTrial += rows;
        if (rowsOnTrial >= TRIAL_ROWS) {
            inlineRowsLeft = rowsOnTrial - newOnTrial < rowsOnTrial / LEAST_REPEATS ? INLINE_ROWS : 0;
            rowsOnTrial = 0;
            newOnTrial = 0;
        }
        return found;
    }

    /** Reads each word as a symbol handle, which is the complement of its id, and returns whether all were. */
    private boolean areAllHandles(long[] given, int rows) {
        for (int i = 0; i < rows; i++) {
            derived[i] = ~given[i];
        }
        return WordBounds.anyBits(derived, 0, rows) >= 0;
    }

    private boolean lookUp(int rows, SymbolTable symbols) {
        long[] given = vector.words();
        TextPool pool = vector.pool();
        int known = symbols.findShort(pool, given, rows, derived);
        boolean any = known > 0;
        for (int i = known; i < rows; i++) {
            long word = given[i];
            if (word > 0) {
                int id = symbols.find(pool, word);
                if (id == SymbolTable.NONE && (id = takeIn(word, rows - i, symbols)) == SymbolTable.NONE) {
                    return false;
                }
                derived[i] = id;
            } else {
                derived[i] = ~word;
            }
            any |= word != 0;
        }
        return any;
    }

    private int takeIn(long reference, int rowsLeft, SymbolTable symbols) {
        int id = symbols.takeIn(vector.pool(), reference);
        newOnTrial += id == SymbolTable.NONE ? rowsLeft : 1;
        return id;
    }

    /** Returns their sum. */
    private int findLengths(int rows, SymbolTable symbols) {
        long[] given = vector.words();
        int sum = 0;
        for (int i = 0; i < rows; i++) {
            int length = TextPool.length(
                    given[i] >= 0 ? given[i] : symbols.dictionary().reference((int) ~given[i]));
            derived[i] = length;
            sum += length;
        }
        textBytes = sum;
        return sum;
    }

    /** Gives each null a value that the column has, so that it does not widen the range. */
    private void fillNulls(long[] from, long[] into, int rows) {
        int first = 0;
        while (first < rows - 1 && vector.isNull(first)) {
            first++;
        }
        long filler = from[first];
        for (int i = 0; i < rows; i++) {
            into[i] = vector.isNull(i) ? filler : from[i];
        }
    }

    /** Writes the rows that were measured, and returns the address after them. */
    long write(int rows, SymbolTable symbols, long address) {
        int flags = (isTime ? PackedRows.TIME_FLAG : 0)
                | (vector.hasNulls() ? PackedRows.NULLS_FLAG : 0)
                | (inline ? PackedRows.INLINE_TEXT_FLAG : 0);
        Memory.putByte(address, (byte) flags);
        long at = vector.hasNulls() ? writeNulls(rows, address + 1) : address + 1;
        at = words.write(isDerived ? derived : vector.words(), rows, at);
        if (vector.isWide()) {
            at = highs.write(isDerived ? derivedHighs : vector.highs(), rows, at);
        }
        return inline ? writeTexts(rows, symbols.dictionary(), at) : at;
    }

    private long writeNulls(int rows, long address) {
        for (int first = 0; first < rows; first += Long.SIZE) {
            long bits = 0;
            for (int i = first; i < Math.min(rows, first + Long.SIZE); i++) {
                bits |= vector.isNull(i) ? 1L << i : 0;
            }
            Memory.putLong(address + first / Byte.SIZE, bits);
        }
        return address + PackedRows.nullBytes(rows);
    }

    private long writeTexts(int rows, TextDictionary dictionary, long address) {
        Memory.putInt(address, textBytes);
        long[] given = vector.words();
        long at = address + Integer.BYTES;
        for (int i = 0; i < rows; i++) {
            at = given[i] >= 0
                    ? vector.pool().write(given[i], at)
                    : dictionary.pool().write(dictionary.reference((int) ~given[i]), at);
        }
        return at;
    }
}
