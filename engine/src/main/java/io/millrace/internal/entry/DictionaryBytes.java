package io.millrace.internal.entry;

import io.millrace.internal.batch.TextDictionary;
import java.util.Arrays;

/** Copies the texts of a dictionary into one array, each when it is first asked for. What the array holds never changes. One thread uses it. */
final class DictionaryBytes {
    private static final int FIRST_BYTES = 4 << 10;

    private final TextDictionary dictionary;
    private byte[] bytes = {};
    private int usedBytes;

    /** By id: where its text ends, in the upper half, and starts; or 0 if it has not been copied. */
    private long[] places = {};

    private int generation = -1;

    DictionaryBytes(TextDictionary dictionary) {
        this.dictionary = dictionary;
    }

    /** Puts where the texts of some ids lie into two arrays from an index on. The id 0 has an empty text. */
    void find(long[] ids, int from, int count, int[] starts, int[] ends, int at) {
        if (generation != dictionary.generation()) {
            generation = dictionary.generation();
            bytes = new byte[FIRST_BYTES];
            // So that no place is 0.
            usedBytes = 1;
            Arrays.fill(places, 0);
        }
        if (places.length < dictionary.idBound()) {
            places = Arrays.copyOf(places, dictionary.idBound());
        }
        long[] known = places;
        for (int i = 0; i < count; i++) {
            int id = (int) ids[from + i];
            long place = known[id] == 0 ? copy(id) : known[id];
            starts[at + i] = (int) place;
            ends[at + i] = (int) (place >>> Integer.SIZE);
        }
    }

    private long copy(int id) {
        if (bytes.length - usedBytes < 2 * TextDictionary.MAX_TEXT_BYTES) {
            bytes = Arrays.copyOf(bytes, 2 * bytes.length);
        }
        int start = usedBytes;
        usedBytes += dictionary.pool().read(dictionary.reference(id), bytes, start);
        places[id] = (long) usedBytes << Integer.SIZE | start;
        return places[id];
    }

    byte[] bytes() {
        return bytes;
    }
}
