package io.millrace.sql.internal.expression.eval;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests whether a text is one of some constants, which it keeps in a hash table. One thread uses it. */
final class TextSearch implements Strict.Test {
    private static final long MIX = 0x9E37_79B9_7F4A_7C15L;
    private static final int SHORT_BYTES = 2 * Long.BYTES;

    /** The most ids whose answers are remembered. */
    private static final int MAX_IDS = 1 << 16;

    private final ResultVector texts;
    private final TextPool pool = new TextPool();

    /** References into the pool, with open addressing. A free slot has 0, which no text that is added gets. */
    private final long[] table;

    /** The reference of the constant if there is just one and it fits two words, and else 0. */
    private final long onlyShort;

    /** For each id, the {@link #stamp} at which it was looked up, plus 1 if it was found. */
    private int[] answers = {};

    /** An even number that changes whenever ids may stand for other texts. */
    private int stamp;

    private @Nullable TextDictionary dictionary;
    private int generation;

    TextSearch(Value value, List<Value> constants) {
        texts = value.results;
        table = new long[4 * Integer.highestOneBit(constants.size())];
        long reference = 0;
        for (Value constant : constants) {
            reference = pool.add(constant.text.bytes, 0, constant.text.length);
            table[slotOf(pool, reference)] = reference;
        }
        onlyShort = constants.size() == 1 && TextPool.length(reference) <= SHORT_BYTES ? reference : 0;
    }

    @Override
    public int keep(SelectedRows rows, boolean truth, int[] into) {
        Vector vector = texts.vector();
        TextDictionary ids = vector.dictionary();
        int flip = truth ? 0 : 1;
        if (onlyShort != 0) {
            return keepEqual(vector, rows, flip, into);
        }
        return ids != null && ids.idBound() <= MAX_IDS
                ? keepById(vector.words(), ids, rows, flip, into)
                : keepByText(vector, rows, flip, into);
    }

    private int keepEqual(Vector vector, SelectedRows rows, int flip, int[] into) {
        int[] positions = rows.positions;
        TextPool from = vector.pool();
        long first = pool.word(onlyShort, 0);
        long second = pool.word(onlyShort, 1);
        int length = TextPool.length(onlyShort);
        int kept = 0;
        for (int i = 0, count = rows.count; i < count; i++) {
            int at = positions[i];
            long text = vector.reference(at);
            long differences =
                    (from.word(text, 0) ^ first) | (from.word(text, 1) ^ second) | (TextPool.length(text) ^ length);
            int equal = (int) (~(differences | -differences) >>> 63);
            into[kept] = at;
            kept += equal ^ flip;
        }
        return kept;
    }

    private int keepByText(Vector vector, SelectedRows rows, int flip, int[] into) {
        int kept = 0;
        for (int i = 0, count = rows.count; i < count; i++) {
            int at = rows.positions[i];
            into[kept] = at;
            kept += count(vector.pool(), vector.reference(at)) ^ flip;
        }
        return kept;
    }

    private int keepById(long[] words, TextDictionary ids, SelectedRows rows, int flip, int[] into) {
        follow(ids);
        int[] positions = rows.positions;
        int kept = 0;
        for (int i = 0, count = rows.count; i < count; i++) {
            int at = positions[i];
            int id = (int) words[at];
            if ((answers[id] & ~1) != stamp) {
                answers[id] = stamp + count(ids.pool(), ids.reference(id));
            }
            into[kept] = at;
            kept += (answers[id] & 1) ^ flip;
        }
        return kept;
    }

    /** Makes room for a dictionary's ids, and forgets any answers that were for other texts. */
    @SuppressWarnings("ReferenceEquality") // An id means something in one dictionary alone.
    private void follow(TextDictionary ids) {
        if (answers.length < ids.idBound()) {
            answers = Arrays.copyOf(answers, ids.idBound());
        }
        if (dictionary != ids || generation != ids.generation()) {
            dictionary = ids;
            generation = ids.generation();
            stamp += 2;
            if (stamp < 0) {
                Arrays.fill(answers, 0);
                stamp = 2;
            }
        }
    }

    /** 1 if a text is one of the constants, and else 0. */
    private int count(TextPool from, long text) {
        return table[slotOf(from, text)] == 0 ? 0 : 1;
    }

    /** The slot that has a text, or else the free one in which it belongs. */
    private int slotOf(TextPool from, long text) {
        long hash = 0;
        for (int i = 0; i < TextPool.wordCount(text); i++) {
            hash = (hash ^ from.word(text, i)) * MIX;
            hash ^= hash >>> Integer.SIZE;
        }
        int slot = (int) ((hash * MIX) >>> Integer.SIZE) & (table.length - 1);
        while (table[slot] != 0 && pool.compare(table[slot], from, text) != 0) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }
}
