package io.millrace.internal.batch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Maps text ids to their texts. Ids run from 1, with gaps where a journal was not read from its start; 0 is for null. An id keeps
 * its text until the dictionary is cleared, which happens only between journal entries. One thread at a time uses it.
 */
public final class TextDictionary {
    /** Every id is below this. */
    public static final int ID_LIMIT = 1 << 22;

    /** The longest text that gets an id, in bytes. */
    public static final int MAX_TEXT_BYTES = 64;

    /** This many texts, or their handles, stay in a core's own caches. */
    public static final int CACHED_TEXTS = 1 << 15;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final TextPool pool = new TextPool();
    private final List<Runnable> beforeClearing = new ArrayList<>();
    private long[] references = new long[16];

    /** A bit for each id that has a text. With many ids it stays in the caches, which the references do not. */
    private long[] defined = new long[1];

    private int count;
    private int greatestId;
    private int longest;
    private int generation;

    public TextPool pool() {
        return pool;
    }

    /** Whether it has so few texts that they stay in a core's own caches. */
    boolean staysInCache() {
        return count <= CACHED_TEXTS;
    }

    /** A power of two that all ids so far are below. */
    public int idBound() {
        return references.length;
    }

    /** The reference of an id's text in the pool, which is 0 if it has none. The id is below {@link #idBound}. */
    public long reference(int id) {
        return references[id];
    }

    /** Replaces each of the first n ids by its {@link #reference}, and prefetches their texts. */
    void findReferences(long[] ids, int idCount) {
        long[] byId = references;
        for (int i = 0; i < idCount; i++) {
            ids[i] = byId[(int) ids[i]];
        }
        if (!staysInCache()) {
            long sum = 0;
            for (int i = 0; i < idCount; i++) {
                sum += pool.word(ids[i], 0);
            }
            touched = sum;
        }
    }

    /** Gives an id a text that has just been added to the pool. */
    public void define(int id, long reference) {
        if (id >= references.length) {
            references = Arrays.copyOf(references, 2 * Integer.highestOneBit(id));
            defined = Arrays.copyOf(defined, Math.max(1, references.length / Long.SIZE));
        }
        count += references[id] == 0 ? 1 : 0;
        greatestId = Math.max(greatestId, id);
        defined[id >>> 6] |= 1L << id;
        longest = Math.max(longest, TextPool.length(reference));
        references[id] = reference;
    }

    /** Gives an id that has no text the one at an address, which is read as {@link TextPool#add(long, int)} does. */
    public void defineIfNew(int id, long address, int length) {
        if (id >= references.length || (defined[id >>> 6] & 1L << id) == 0) {
            define(id, pool.add(address, length));
        }
    }

    /** Whether the first n words are all ids of texts of at most this many bytes. */
    public boolean hasAll(long[] ids, int words, int mostBytes) {
        long greatest = greatestId;
        for (int i = 0; i < words; i++) {
            if (ids[i] <= 0 || ids[i] > greatest) {
                return false;
            }
        }
        boolean known = true;
        if (count < greatestId) {
            long all = 1;
            for (int i = 0; i < words; i++) {
                all &= defined[(int) (ids[i] >>> 6)] >>> ids[i];
            }
            known = all != 0;
        }
        for (int i = 0; known && longest > mostBytes && i < words; i++) {
            known = TextPool.length(references[(int) ids[i]]) <= mostBytes;
        }
        return known;
    }

    /** A number that changes whenever ids may have taken other texts, so that what was noted by id must be dropped. */
    public int generation() {
        return generation;
    }

    /** Registers an action to run before each {@link #clear}, while the ids still have their texts. */
    public void beforeClearing(Runnable action) {
        beforeClearing.add(action);
    }

    public void clear() {
        for (int i = 0; i < beforeClearing.size(); i++) {
            beforeClearing.get(i).run();
        }
        Arrays.fill(references, 0);
        Arrays.fill(defined, 0);
        count = 0;
        greatestId = 0;
        longest = 0;
        pool.clear();
        generation++;
    }
}
