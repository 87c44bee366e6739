package io.millrace.internal.batch;

import io.millrace.internal.number.WideInt;
import io.millrace.internal.row.DecimalWords;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One column's values, by position in a {@link Batch}. Each has one word: a time, an integer, 0 or 1 for a bool, a double's
 * bits, or a decimal's digits, of which those of more than 18 have a second word. A null's words are zero.
 *
 * <p>The words of text are either all ids in a {@link TextDictionary}, or all references into one
 * {@link TextPool}.
 *
 * <p>Its owner calls {@link #clear}, and then sets each position once, in rising order. Others only read it, and only until
 * the call that gave it to them returns.
 */
public final class Vector {
    private static final long[] NO_WORDS = {};

    private final ColumnType type;
    private final boolean text;
    private final boolean wide;
    private final long[] words;
    private final long[] highs;
    private final boolean[] nulls;
    /** Room to gather texts in a loop of their own, so that their cache misses overlap. */
    private final long[] references;

    private final TextPool ownPool = new TextPool();

    /** Its own, unless it has {@linkplain #pick picked} its texts from another vector. */
    private TextPool pool = ownPool;

    private boolean hasNulls;
    private @Nullable TextDictionary dictionary;
    private @Nullable Runnable loader;
    private boolean deferred;

    public Vector(ColumnType type, int capacity) {
        this.type = type;
        text = type.family() == ColumnType.Family.TEXT;
        wide = type.family() == ColumnType.Family.DECIMAL && type.precision() > ColumnType.MAX_NARROW_DIGITS;
        words = new long[capacity];
        highs = wide ? new long[capacity] : NO_WORDS;
        nulls = new boolean[capacity];
        references = text ? new long[capacity] : NO_WORDS;
    }

    public ColumnType type() {
        return type;
    }

    public boolean isText() {
        return text;
    }

    /** Whether each value has a second word. */
    public boolean isWide() {
        return wide;
    }

    /** The first word of each value, for loops to read or fill. */
    public long[] words() {
        return words;
    }

    /** The upper word of each wide decimal, likewise. */
    public long[] highs() {
        return highs;
    }

    /** The upper half of an integer or a decimal of either width. */
    public long high(int position) {
        return wide ? highs[position] : words[position] >> 63;
    }

    /** Whether any position may be null. False means that none is. */
    public boolean hasNulls() {
        return hasNulls;
    }

    public boolean isNull(int position) {
        return hasNulls && nulls[position];
    }

    /** Null unless its words are ids. */
    public @Nullable TextDictionary dictionary() {
        return dictionary;
    }

    /** The pool that {@link #reference} points into. */
    public TextPool pool() {
        return dictionary == null ? pool : dictionary.pool();
    }

    /** Where a position's text is in the {@link #pool}. A null's is empty. */
    public long reference(int position) {
        return dictionary == null ? words[position] : dictionary.reference((int) words[position]);
    }

    /** Begins a new filling, with no nulls and no ids. */
    public void clear() {
        if (hasNulls) {
            Arrays.fill(nulls, false);
            hasNulls = false;
        }
        if (text) {
            ownPool.clear();
            usePool(ownPool);
            useIds(null);
        }
    }

    /** Notes that the words of this filling are ids. */
    @SuppressWarnings(
            "ReferenceEquality") // Storing a reference costs a GC write barrier, so it is spared if it can be.
    public void useIds(@Nullable TextDictionary ids) {
        if (dictionary != ids) {
            dictionary = ids;
        }
    }

    @SuppressWarnings("ReferenceEquality") // Likewise.
    private void usePool(TextPool texts) {
        if (pool != texts) {
            pool = texts;
        }
    }

    /** Sets a value that is not text or a wide decimal. */
    public void set(int position, long word) {
        words[position] = word;
    }

    /** Sets a decimal of either width, which the caller knows to fit. */
    public void setDecimal(int position, long high, long low) {
        words[position] = low;
        if (wide) {
            highs[position] = high;
        }
    }

    /** Reads a decimal of any type. */
    public Decimal getDecimal(int position, Decimal into) {
        return DecimalWords.read(type, high(position), words[position], into);
    }

    /** Sets a decimal of any type, and returns false if the type cannot hold it. It may change the number's scale. */
    public boolean trySetDecimal(int position, Decimal number) {
        if (type.isFloating()) {
            WideInt packed = DecimalWords.floating(number);
            if (packed != null) {
                setDecimal(position, packed.high(), packed.low());
            }
            return packed != null;
        }
        boolean fits = number.tryRescale(type.scale()) && number.fits(type.precision());
        if (fits) {
            setDecimal(position, number.high(), number.low());
        }
        return fits;
    }

    /** Completes a range of integers or decimals whose first words are their whole values. */
    public void extendSigns(int from, int to) {
        if (wide) {
            long[] lows = words;
            long[] into = highs;
            for (int i = from; i < to; i++) {
                into[i] = lows[i] >> 63;
            }
        }
    }

    public void setText(int position, byte[] utf8, int offset, int length) {
        words[position] = poolForAdding(position).add(utf8, offset, length);
    }

    /** Returns whether the positions from one on may be set to ids of a dictionary, as they may if those before are such ids. */
    @SuppressWarnings("ReferenceEquality") // An id means something in one dictionary alone.
    boolean takesIds(@Nullable TextDictionary ids, int position) {
        if (position == 0) {
            useIds(ids);
        }
        return ids != null && dictionary == ids;
    }

    /** Sets a text that has an id. */
    void setText(int position, TextDictionary ids, int id) {
        long word = takesIds(ids, position) ? id : poolForAdding(position).add(ids.pool(), ids.reference(id));
        words[position] = word;
    }

    /** Sets a range of positions, each to the text whose id is at that index, or to null for the id 0. */
    public void setTexts(TextDictionary ids, long[] given, int from, int to) {
        boolean keepsIds = takesIds(ids, from);
        for (int i = from; i < to; i++) {
            if (given[i] == 0) {
                setNull(i);
            } else if (keepsIds) {
                words[i] = given[i];
            } else {
                setText(i, ids, (int) given[i]);
            }
        }
    }

    /** Prefetches the texts at some positions, if they are of a dictionary too large to be there already. */
    void prefetchTexts(int[] positions, int count) {
        TextDictionary ids = dictionary;
        if (ids != null && !ids.staysInCache()) {
            gather(words, positions, 0, count, references, 0);
            ids.findReferences(references, count);
        }
    }

    /** Copies the texts at a range of listed positions as {@link TextPool#readAll} does, and returns whether they fitted. */
    boolean readTexts(int[] positions, int from, int to, byte[] into, int[] ends) {
        long[] found = references;
        gather(words, positions, from, to, found, -from);
        TextDictionary ids = dictionary;
        if (ids != null) {
            ids.findReferences(found, to - from);
        }
        return pool().readAll(found, to - from, into, ends);
    }

    /** The index of the first of a range of listed positions whose value needs its second word, or the range's end. */
    int firstBeyondOneWord(int[] positions, int from, int to) {
        int i = wide ? from : to;
        if (wide && Batch.areAdjacent(positions, from, to)) {
            int first = positions[from];
            int end = first + to - from;
            i = WordBounds.anyBits(highs, first, end) == 0 && WordBounds.anyBits(words, first, end) >= 0 ? to : from;
        }
        while (i < to && highs[positions[i]] == words[positions[i]] >> 63) {
            i++;
        }
        return i;
    }

    public void setNull(int position) {
        setDecimal(position, 0, 0);
        nulls[position] = true;
        hasNulls = true;
    }

    /** Tells whether each of a range of listed positions is null, from the start of an array. */
    void readNulls(int[] positions, int from, int to, boolean[] into) {
        if (!hasNulls) {
            Arrays.fill(into, 0, to - from, false);
        } else if (Batch.areAdjacent(positions, from, to)) {
            System.arraycopy(nulls, positions[from], into, 0, to - from);
        } else {
            for (int i = from; i < to; i++) {
                into[i - from] = nulls[positions[i]];
            }
        }
    }

    /** Lets a position that was null take a value. */
    void unsetNull(int position) {
        nulls[position] = false;
    }

    /** Copies a value or a null from a vector of the same family and scale. Ids stay ids while all that it gets are. */
    @SuppressWarnings("ReferenceEquality") // An id means something in one dictionary alone.
    public void copy(int position, Vector from, int fromPosition) {
        if (text && position == 0) {
            useIds(from.dictionary);
        }
        if (from.isNull(fromPosition)) {
            setNull(position);
        } else if (text && (dictionary == null || dictionary != from.dictionary)) {
            long reference = poolForAdding(position).add(from.pool(), from.reference(fromPosition));
            words[position] = reference;
        } else {
            setDecimal(position, from.high(fromPosition), from.words[fromPosition]);
        }
    }

    /** Copies a range of listed positions, as {@link #copy} does, to the positions from one on. */
    @SuppressWarnings("ReferenceEquality") // An id means something in one dictionary alone.
    void gather(int position, Vector from, int[] positions, int first, int end) {
        if (text && position == 0) {
            useIds(from.dictionary);
        }
        int shift = position - first;
        if (from.hasNulls || wide != from.wide || (text && (dictionary == null || dictionary != from.dictionary))) {
            for (int i = first; i < end; i++) {
                copy(shift + i, from, positions[i]);
            }
            return;
        }
        gather(from.words, positions, first, end, words, shift);
        if (wide) {
            gather(from.highs, positions, first, end, highs, shift);
        }
    }

    /** Copies the words at a range of listed positions, each to its index plus a shift. */
    static void gather(long[] from, int[] positions, int first, int end, long[] into, int shift) {
        if (Batch.areAdjacent(positions, first, end)) {
            System.arraycopy(from, positions[first], into, shift + first, end - first);
            return;
        }
        for (int i = first; i < end; i++) {
            into[shift + i] = from[positions[i]];
        }
    }

    /**
     * Makes a whole filling of the first n listed positions, each from the place in a table that is listed at the same
     * index. Texts are not copied, so the table must keep them for as long as this filling is read. It holds neither ids
     * nor wide decimals.
     */
    public void pick(Vector table, int[] places, int[] positions, int count) {
        clear();
        usePool(table.pool);
        long[] from = table.words;
        long[] into = words;
        for (int i = 0; i < count; i++) {
            into[positions[i]] = from[places[i]];
        }
        if (table.hasNulls) {
            boolean any = false;
            for (int i = 0; i < count; i++) {
                boolean isNull = table.nulls[places[i]];
                nulls[positions[i]] = isNull;
                any |= isNull;
            }
            hasNulls = any;
        }
    }

    /** As {@link Batch#interleave}, for one column. */
    @SuppressWarnings("ReferenceEquality") // An id means something in one dictionary alone.
    void interleave(@Nullable Batch[] batches, int column, int[] which, int[] positions, int from, int to) {
        if (text && from == 0) {
            useIds(columnOf(batches, which[0], column).dictionary);
        }
        boolean isPlain = !text || dictionary != null;
        for (Batch batch : batches) {
            isPlain &= batch == null
                    || (!batch.loadedColumn(column).hasNulls && batch.loadedColumn(column).dictionary == dictionary);
        }
        for (int i = from; i < to; i++) {
            Vector vector = columnOf(batches, which[i], column);
            if (isPlain) {
                setDecimal(i, wide ? vector.highs[positions[i]] : 0, vector.words[positions[i]]);
            } else {
                copy(i, vector, positions[i]);
            }
        }
    }

    private static Vector columnOf(@Nullable Batch[] batches, int index, int column) {
        return Objects.requireNonNull(batches[index]).loadedColumn(column);
    }

    /** Sets a value from the words that it has in a stored row, where it takes a width in bytes. */
    public void load(int position, long address, int width) {
        if (text) {
            words[position] = poolForAdding(position).addPadded(address, width);
        } else {
            words[position] = Memory.getLong(address);
            if (wide) {
                highs[position] = Memory.getLong(address + Long.BYTES);
            }
        }
    }

    /** Likewise for a range of positions, each from an offset after the address at that index. It sets no nulls. */
    public void loadAll(long[] addresses, int offset, int width, int from, int to) {
        if (text) {
            poolForAdding(from).addAllPadded(addresses, offset, width, words, from, to);
            return;
        }
        for (int i = from; i < to; i++) {
            words[i] = Memory.getLong(addresses[i] + offset);
        }
        for (int i = from; wide && i < to; i++) {
            highs[i] = Memory.getLong(addresses[i] + offset + Long.BYTES);
        }
    }

    /** Writes a value as a stored row has it, in a width that it fits. A null is written as zeroes. */
    public void store(int position, long address, int width) {
        if (text) {
            pool().writePadded(reference(position), address, width);
        } else {
            Memory.putLong(address, words[position]);
            if (wide) {
                Memory.putLong(address + Long.BYTES, highs[position]);
            }
        }
    }

    /** Likewise for a range of listed positions, each to an offset after the address at its index. */
    public void storeAll(int[] positions, long[] addresses, int offset, int width, int from, int to) {
        long[] values = words;
        if (text) {
            for (int i = from; i < to; i++) {
                references[i] = reference(positions[i]);
            }
            pool().writeAllPadded(references, addresses, offset, width, from, to);
            return;
        }
        for (int i = from; i < to; i++) {
            Memory.putLong(addresses[i] + offset, values[positions[i]]);
        }
        for (int i = from; wide && i < to; i++) {
            Memory.putLong(addresses[i] + offset + Long.BYTES, highs[positions[i]]);
        }
    }

    private TextPool poolForAdding(int position) {
        TextDictionary ids = dictionary;
        if (ids != null) {
            for (int i = 0; i < position; i++) {
                // A position that is not selected may hold anything.
                boolean isId = words[i] >= 0 && words[i] < ids.idBound();
                words[i] = isId ? ownPool.add(ids.pool(), ids.reference((int) words[i])) : 0;
            }
            dictionary = null;
        }
        return ownPool;
    }

    /** Sets the action that fills the vector when it has been {@linkplain #defer deferred} and is then asked for. */
    public void loadWith(Runnable newLoader) {
        loader = newLoader;
    }

    /**
     * Sets whether filling is put off until {@link Batch#column} asks for the vector, which for a column that the job ignores is
     * never. Until then only its {@link #dictionary} is known.
     */
    public void defer(boolean putOff, @Nullable TextDictionary ids) {
        deferred = putOff;
        if (putOff) {
            useIds(ids);
        }
    }

    boolean hasLoader() {
        return loader != null;
    }

    Vector loaded() {
        if (deferred) {
            Objects.requireNonNull(loader).run();
            deferred = false;
        }
        return this;
    }
}
