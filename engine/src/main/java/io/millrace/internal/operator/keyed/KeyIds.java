package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import io.millrace.row.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Gives the keys of one operator small numbers, by which it {@linkplain SlotHints remembers} their slots and their workers. An
 * id is only a shortcut: a key may have none, or have another later, but two keys never have the same at once.
 *
 * <p>A key that is one column of dictionary ids takes its id from there. Any other is found a word at a time in a bounded
 * table of (id so far, word), which grows or is emptied between batches. While keys do not repeat, none is given an id.
 */
public final class KeyIds {
    public static final int NONE = 0;

    private static final int FIRST_BITS = 6;
    private static final int MOST_BITS = 17;

    /** A full table that served fewer rows than this for each entry is not worth filling again for a while. */
    private static final int USUAL_LEAST_USES = 2;

    private static final int ROWS_WITHOUT_IDS = 1 << 22;
    private static final int MOST_TEXT_WORDS = 4;
    private static final long HASH_FACTOR = 0x9E37_79B9_7F4A_7C15L;

    // Beside the id so far, an entry says what its word is.
    private static final int WORD = 1;
    private static final int NULL = 2;
    private static final int TEXT_ID = 3;
    private static final int LAST_TEXT_WORD = 4;
    private static final int KIND_BITS = 3;

    private static final int RECENT_ENTRIES = 1 << 12;
    /** Sets apart the ranges of recent entries that follow different ids. */
    private static final int RECENT_STRIDE = 317;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final List<Notes> notes = new ArrayList<>();

    /** An entry is two words: {@code | its id (32 bits) | id so far (29) | kind (3) |}, and its word. Ids are given in order. */
    private long[] entries = new long[2 << FIRST_BITS];

    /**
     * Copies of the entries that were used last, each at the place that its word's low bits give. Numbers that are
     * handed out in order, such as those of orders, lie side by side here, while the table scatters them.
     */
    private long[] recent = {};

    private int[] missed = {};

    private int bits = FIRST_BITS;
    private int size;
    private int leastUses = USUAL_LEAST_USES;
    private long rowsServed;
    private long rowsWithoutIds;
    private int dictionaryGeneration;

    private int bound;
    private long lastForm;
    private long oneFormFrom;

    private char[] owners = {};

    /** A cache that is indexed by key id, and so must grow and be cleared with the ids. */
    public interface Notes {
        void growTo(int idBound);

        /** Notes that ids may go to other keys from now on. */
        void clear();
    }

    /** Registers a cache to be grown and cleared with the ids, and returns it. */
    public <T extends Notes> T add(T kept) {
        notes.add(kept);
        // Rows that were restored can come before any batch, with the id NONE.
        kept.growTo(Math.max(bound, NONE + 1));
        return kept;
    }

    /** For an operator that gains less than most from ids: how many rows each entry of a full table must have served. */
    public void requireUses(int rows) {
        leastUses = rows;
    }

    /** Takes note of the form of a batch, whose first row has an origin. */
    void noteForm(long form, long firstOrigin) {
        if (form != lastForm) {
            lastForm = form;
            oneFormFrom = firstOrigin;
        }
    }

    /** The rows of this origin and later all came in one form, so among them a key has one id at most. */
    public long oneFormFrom() {
        return oneFormFrom;
    }

    /**
     * Finds the id of each selected row, by position. It returns the <em>form</em> of the keys, which says which columns came as
     * dictionary ids: among batches of one form, a key has one id at most.
     */
    long assign(Batch batch, int[] columns, int[] ids) {
        long form = prepare(batch, columns);
        int[] rows = batch.selection();
        int count = batch.count();
        boolean beginsWithIds = (form & 1) != 0;
        if (beginsWithIds) {
            long[] words = batch.column(columns[0]).words();
            int first = mostEntries() + 2;
            // This takes the positions between the selected ones too, which is quicker than to pick those.
            for (int row = rows[0], end = rows[count - 1] + 1; row < end; row++) {
                ids[row] = first + (int) words[row];
            }
            if (columns.length == 1) {
                return form;
            }
        }
        boolean wanted = rowsWithoutIds <= 0;
        for (int i = 0; (!beginsWithIds || !wanted) && i < count; i++) {
            ids[rows[i]] = wanted ? mostEntries() + 1 : NONE;
        }
        if (!wanted) {
            rowsWithoutIds -= count;
            return form;
        }
        rowsServed += count;
        for (int i = beginsWithIds ? 1 : 0; i < columns.length; i++) {
            extend(batch.column(columns[i]), rows, count, ids);
        }
        return form;
    }

    private long prepare(Batch batch, int[] columns) {
        if (size == mostEntries()) {
            boolean grows = bits < MOST_BITS;
            rowsWithoutIds = !grows && rowsServed < (long) leastUses * size ? ROWS_WITHOUT_IDS : 0;
            if (grows) {
                bits = Math.min(MOST_BITS, bits + 2);
                entries = new long[2 << bits];
            }
            forget();
        }
        long form = 0;
        int needed = mostEntries() + 2;
        for (int i = 0; i < columns.length; i++) {
            TextDictionary dictionary = batch.column(columns[i]).dictionary();
            if (dictionary != null) {
                form |= 1L << i;
                needed += columns.length == 1 ? dictionary.idBound() : 0;
                if (dictionary.generation() != dictionaryGeneration) {
                    dictionaryGeneration = dictionary.generation();
                    forget();
                }
            }
        }
        if (needed > bound) {
            bound = needed;
            for (int i = 0; i < notes.size(); i++) {
                notes.get(i).growTo(bound);
            }
        }
        return form;
    }

    /** A small table is kept a quarter full, since a second probe is a branch guessed wrong. */
    private int mostEntries() {
        return 1 << (bits < MOST_BITS ? bits - 2 : bits - 1);
    }

    private void forget() {
        Arrays.fill(entries, 0);
        Arrays.fill(recent, 0);
        Arrays.fill(owners, (char) 0);
        for (int i = 0; i < notes.size(); i++) {
            notes.get(i).clear();
        }
        size = 0;
        rowsServed = 0;
    }

    private void extend(Vector column, int[] rows, int count, int[] ids) {
        long[] words = column.words();
        if (column.isText() && column.dictionary() == null) {
            findTexts(column, rows, count, ids);
            return;
        }
        int kind = column.isText() ? TEXT_ID : WORD;
        boolean isFloat = column.type().family() == ColumnType.Family.FLOAT64;
        if (isFloat || column.hasNulls()) {
            for (int i = 0; i < count; i++) {
                int row = rows[i];
                // The two zeros are one key, and so are all NaNs.
                long word = isFloat ? Double.doubleToLongBits(Double.longBitsToDouble(words[row]) + 0.0) : words[row];
                ids[row] = find(ids[row], column.isNull(row) ? NULL : kind, word);
            }
        } else {
            findWords(words, kind, rows, count, ids);
        }
        for (int i = 0; column.isWide() && i < count; i++) {
            ids[rows[i]] = find(ids[rows[i]], WORD, column.highs()[rows[i]]);
        }
    }

    private void findWords(long[] words, int kind, int[] rows, int count, int[] ids) {
        if (recent.length == 0) {
            recent = new long[2 * RECENT_ENTRIES];
            missed = new int[Batch.MAX_ROWS];
        }
        int misses = findRecent(words, kind, rows, count, ids);
        long sum = 0;
        for (int i = 0; i < misses; i++) {
            sum += entries[2 * home(ids[missed[i]] << KIND_BITS | kind, words[missed[i]])];
        }
        touched = sum;
        for (int i = 0; i < misses; i++) {
            int row = missed[i];
            int idSoFar = ids[row];
            int at = recentPlace(idSoFar, words[row]);
            ids[row] = find(idSoFar, kind, words[row]);
            recent[at] = (long) ids[row] << Integer.SIZE | idSoFar << KIND_BITS | kind;
            recent[at + 1] = words[row];
        }
    }

    /** Extends the ids that have recent entries, lists the other positions, and returns how many those are. */
    private int findRecent(long[] words, int kind, int[] rows, int count, int[] ids) {
        long[] known = recent;
        int[] others = missed;
        int misses = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int idSoFar = ids[row];
            long word = words[row];
            int at = recentPlace(idSoFar, word);
            long entry = known[at];
            // Which keys are new is unpredictable, so this takes no branch.
            long differences = (known[at + 1] ^ word) | ((int) entry ^ (idSoFar << KIND_BITS | kind));
            int isMiss = (int) ((differences | -differences) >> 63);
            ids[row] = (idSoFar & isMiss) | ((int) (entry >>> Integer.SIZE) & ~isMiss);
            others[misses] = row;
            misses -= isMiss;
        }
        return misses;
    }

    private static int recentPlace(int idSoFar, long word) {
        return 2 * (((int) word + idSoFar * RECENT_STRIDE) & (RECENT_ENTRIES - 1));
    }

    /** A computed text, such as a formatted date, is often the very one of the row before. */
    private void findTexts(Vector column, int[] rows, int count, int[] ids) {
        long[] references = column.words();
        long lastReference = 0;
        int lastIdSoFar = NONE;
        int lastId = NONE;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            if (column.isNull(row)) {
                ids[row] = find(ids[row], NULL, 0);
                continue;
            }
            if (references[row] != lastReference || ids[row] != lastIdSoFar) {
                lastReference = references[row];
                lastIdSoFar = ids[row];
                lastId = findText(lastIdSoFar, column.pool(), lastReference);
            }
            ids[row] = lastId;
        }
    }

    private int findText(int idSoFar, TextPool pool, long reference) {
        int last = Math.max(1, TextPool.wordCount(reference)) - 1;
        if (last >= MOST_TEXT_WORDS) {
            return NONE;
        }
        int id = idSoFar;
        for (int i = 0; i < last; i++) {
            id = find(id, WORD, pool.word(reference, i));
        }
        return find(id, LAST_TEXT_WORD, pool.word(reference, last));
    }

    private int find(int idSoFar, int kind, long word) {
        if (idSoFar == NONE) {
            return NONE;
        }
        int head = idSoFar << KIND_BITS | kind;
        long[] table = entries;
        int place = home(head, word);
        while ((int) table[2 * place] != head || table[2 * place + 1] != word) {
            if (table[2 * place] == 0) {
                return add(place, head, word);
            }
            place = (place + 1) & ((1 << bits) - 1);
        }
        return (int) (table[2 * place] >>> Integer.SIZE);
    }

    private int home(int head, long word) {
        long mixed = word + ((long) head << 24);
        return (int) (((mixed ^ (mixed >>> 29)) * HASH_FACTOR) >>> (Long.SIZE - bits));
    }

    private int add(int place, int head, long word) {
        if (size == mostEntries()) {
            return NONE;
        }
        size++;
        entries[2 * place] = (long) size << Integer.SIZE | head;
        entries[2 * place + 1] = word;
        return size;
    }

    /** For the caller to read and fill: by id, what it knows of the key's owner, or 0. */
    char[] owners() {
        if (owners.length < bound) {
            owners = Arrays.copyOf(owners, bound);
        }
        return owners;
    }
}
