package io.millrace.internal.entry;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.state.memory.Memory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import org.agrona.BitUtil;

/**
 * Gives texts the ids under which they are journaled, for all sources of an engine, and knows which ids the journal has yet
 * to define. The sequencer's lock guards it.
 *
 * <p>A text that was <em>registered</em> keeps its id for good. Others are taken in as they come, up to a limit, and a table
 * that has been full for long forgets them all, so that it follows symbols that change.
 */
public final class SymbolTable {
    /** The most texts that it takes in unasked. Ids begin at 1, so one more would double a dictionary's id bound. */
    static final int MAX_UNREGISTERED = (1 << 16) - 1;

    /** The most texts that can be registered. */
    public static final int MAX_REGISTERED = 4_000_000;

    /** In place of an id. */
    static final int NONE = 0;

    private static final long ROWS_BETWEEN_EVICTIONS = 16L * MAX_UNREGISTERED;
    private static final long HASH_FACTOR = 0x9E37_79B9_7F4A_7C15L;
    private static final int FIRST_INDEX_BITS = 6;

    /** Up to this size the index is kept a quarter full, since a second probe is a branch guessed wrong. */
    private static final int SPARSE_INDEX_BITS = 16;

    /** An entry of the index: a text's first two words, and its id. */
    private static final int ENTRY_WORDS = 3;

    private static final int MOST_WARM_INDEX_BITS = 14;
    private static final int WARM_STEP_WORDS = 128;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final BitSet registered = new BitSet();
    private TextDictionary dictionary = new TextDictionary();

    /** Is swapped with the dictionary at each eviction, so that evicting allocates nothing. */
    private TextDictionary spare = new TextDictionary();

    private long[] index = new long[ENTRY_WORDS << FIRST_INDEX_BITS];
    private int indexBits = FIRST_INDEX_BITS;
    private long[] journaled = new long[1];
    private int journaledCount;
    private int registeredCount;
    private int unregisteredCount;
    private int lastId;
    private long rowsSinceEviction;
    private boolean idsAreNew = true;
    private int warmedWords;

    /** Returns the lasting id of a text of at most {@link TextDictionary#MAX_TEXT_BYTES}. */
    public synchronized int register(byte[] utf8) {
        TextPool pool = new TextPool();
        long reference = pool.add(utf8, 0, utf8.length);
        int id = find(pool, reference);
        if (id != NONE && registered.get(id)) {
            return id;
        }
        if (registeredCount == MAX_REGISTERED) {
            throw new IllegalStateException(
                    "An engine takes at most " + MAX_REGISTERED + " symbols. Set the others as text.");
        }
        registeredCount++;
        if (id == NONE) {
            id = add(pool, reference);
        } else {
            unregisteredCount--;
        }
        registered.set(id);
        return id;
    }

    /** Any thread may ask this, without the sequencer's lock: what changes the dictionary holds this table's own. */
    public synchronized String textOf(int id) {
        byte[] utf8 = new byte[TextDictionary.MAX_TEXT_BYTES];
        return new String(utf8, 0, dictionary.pool().read(dictionary.reference(id), utf8, 0), StandardCharsets.UTF_8);
    }

    TextDictionary dictionary() {
        return dictionary;
    }

    /** A text's id, or {@link #NONE}. */
    int find(TextPool pool, long reference) {
        long first = pool.word(reference, 0);
        long second = pool.word(reference, 1);
        long[] entries = index;
        for (int place = home(pool, reference); ; place = (place + 1) & ((1 << indexBits) - 1)) {
            int at = place * ENTRY_WORDS;
            int id = (int) entries[at + 2];
            if (id == NONE
                    || (entries[at] == first
                            && entries[at + 1] == second
                            && (TextPool.length(reference) < 2 * Long.BYTES || hasText(id, pool, reference)))) {
                return id;
            }
        }
    }

    /**
     * Finds the ids of the first n references, up to the first that is not of a known text under 16 bytes, and returns the index of that.
     * It calls nothing, and so fits the registers.
     */
    int findShort(TextPool pool, long[] references, int count, long[] ids) {
        long[] entries = index;
        int shift = Long.SIZE - indexBits;
        long lastPlace = (1L << indexBits) - 1;
        for (int i = 0; i < count; i++) {
            long reference = references[i];
            if (reference <= 0 || TextPool.length(reference) >= 2 * Long.BYTES) {
                return i;
            }
            long second = pool.word(reference, 1);
            long first = pool.word(reference, 0);
            long place = hash(first, second) >>> shift;
            long id;
            while ((id = Memory.wordAt(entries, place * ENTRY_WORDS + 2)) != NONE
                    && (Memory.wordAt(entries, place * ENTRY_WORDS) != first
                            || Memory.wordAt(entries, place * ENTRY_WORDS + 1) != second)) {
                place = (place + 1) & lastPlace;
            }
            if (id == NONE) {
                return i;
            }
            ids[i] = id;
        }
        return count;
    }

    private boolean hasText(int id, TextPool pool, long reference) {
        return dictionary.pool().isEqual(dictionary.reference(id), pool, reference);
    }

    /** Gives a new text an id, or returns {@link #NONE} if it is too long or there is no room. */
    int takeIn(TextPool pool, long reference) {
        if (unregisteredCount == MAX_UNREGISTERED || TextPool.length(reference) > TextDictionary.MAX_TEXT_BYTES) {
            return NONE;
        }
        unregisteredCount++;
        return add(pool, reference);
    }

    private synchronized int add(TextPool pool, long reference) {
        lastId = registered.nextClearBit(lastId + 1);
        dictionary.define(lastId, dictionary.pool().add(pool, reference));
        if (lastId >>> 6 >= journaled.length) {
            journaled = Arrays.copyOf(journaled, 2 * (lastId >>> 6));
        }
        if (registeredCount + unregisteredCount > 1 << (indexBits - (indexBits < SPARSE_INDEX_BITS ? 2 : 1))) {
            index = new long[ENTRY_WORDS << ++indexBits];
            indexAll();
        } else {
            addToIndex(lastId);
        }
        return lastId;
    }

    private void indexAll() {
        for (int id = 1; id < dictionary.idBound(); id++) {
            if (dictionary.reference(id) != 0) {
                addToIndex(id);
            }
        }
    }

    private void addToIndex(int id) {
        long reference = dictionary.reference(id);
        int place = home(dictionary.pool(), reference);
        while (index[place * ENTRY_WORDS + 2] != NONE) {
            place = (place + 1) & ((1 << indexBits) - 1);
        }
        index[place * ENTRY_WORDS] = dictionary.pool().word(reference, 0);
        index[place * ENTRY_WORDS + 1] = dictionary.pool().word(reference, 1);
        index[place * ENTRY_WORDS + 2] = id;
    }

    private int home(TextPool pool, long reference) {
        long hash = hash(pool.word(reference, 0), pool.word(reference, 1));
        if (TextPool.length(reference) > 2 * Long.BYTES) {
            for (int i = 2; i < TextPool.wordCount(reference); i++) {
                hash = mix(hash + pool.word(reference, i));
            }
        }
        return (int) (hash >>> (Long.SIZE - indexBits));
    }

    private static long hash(long first, long second) {
        return mix(first + Long.rotateLeft(second, 29));
    }

    private static long mix(long word) {
        return (word ^ (word >>> 31)) * HASH_FACTOR;
    }

    /** Called before the texts of an entry's rows are looked up. */
    void beginEntry(int rows) {
        rowsSinceEviction += rows;
        if (unregisteredCount == MAX_UNREGISTERED && rowsSinceEviction > ROWS_BETWEEN_EVICTIONS) {
            evict();
        }
    }

    private synchronized void evict() {
        TextDictionary kept = spare;
        kept.clear();
        for (int id = registered.nextSetBit(0); id >= 0; id = registered.nextSetBit(id + 1)) {
            kept.define(id, kept.pool().add(dictionary.pool(), dictionary.reference(id)));
        }
        spare = dictionary;
        dictionary = kept;
        Arrays.fill(index, 0);
        indexAll();
        defineAgain();
        unregisteredCount = 0;
        lastId = 0;
        rowsSinceEviction = 0;
        idsAreNew = true;
    }

    /** Reads the next few cache lines of a small index, round and round, so that a symbol that seldom trades is still found in a cache. */
    public void keepWarm() {
        if (indexBits > MOST_WARM_INDEX_BITS) {
            return;
        }
        int from = warmedWords < index.length ? warmedWords : 0;
        warmedWords = Math.min(index.length, from + WARM_STEP_WORDS);
        long sum = 0;
        for (int at = from; at < warmedWords; at += BitUtil.CACHE_LINE_LENGTH / Long.BYTES) {
            sum += index[at];
        }
        touched = sum;
    }

    /** Whether any id is yet to be defined. */
    boolean hasUndefined() {
        return journaledCount < registeredCount + unregisteredCount;
    }

    /** Returns whether an entry that uses an id must define it, which is taken to be done. */
    boolean takeUndefined(int id) {
        long bits = journaled[id >>> 6];
        if ((bits & 1L << id) != 0) {
            return false;
        }
        journaled[id >>> 6] = bits | 1L << id;
        journaledCount++;
        return true;
    }

    /** Makes the journal define every id again at its next use, since a reader may begin at the next entry. */
    public void defineAgain() {
        Arrays.fill(journaled, 0);
        journaledCount = 0;
    }

    /** Returns whether the entry that is being written must tell readers to forget all ids, which is taken to be done. */
    boolean takeIdsAreNew() {
        boolean were = idsAreNew;
        idsAreNew = false;
        return were;
    }
}
