package io.millrace.internal.operator.join;

import io.millrace.internal.operator.KeyIds;
import io.millrace.internal.operator.RecentRows;
import java.util.Arrays;

/**
 * For each {@linkplain KeyIds key id}, the newest right row of an as-of join that has been released and not yet stored. Most are
 * replaced before a left row asks for them or their room is needed, and so never reach a table.
 */
final class LatestRows implements KeyIds.Notes {
    private static final int NONE = -1;

    private final RecentRows rows;
    private final Runnable store;

    /** By id: the place of its row in the two lists, or {@link #NONE}. */
    private int[] places = {};

    private int[] ids = {};
    private int[] numbers = {};
    private int size;

    /** The action stores the row that the recent rows show. */
    LatestRows(RecentRows rows, Runnable store) {
        this.rows = rows;
        this.store = store;
    }

    int size() {
        return size;
    }

    /** Takes the row that has just been released, whose key has this id. */
    void put(int id) {
        int place = places[id];
        if (place == NONE) {
            place = size++;
            if (place == ids.length) {
                ids = Arrays.copyOf(ids, 2 * size);
                numbers = Arrays.copyOf(numbers, 2 * size);
            }
            places[id] = place;
            ids[place] = id;
        }
        numbers[place] = rows.number();
    }

    /** Has the recent rows show a key's row, and says whether it has one. */
    boolean show(int id) {
        int place = places[id];
        if (place != NONE) {
            rows.turnTo(numbers[place]);
        }
        return place != NONE;
    }

    /** Stores all rows, and leaves the recent rows showing the one that they did. */
    @Override
    public void clear() {
        int shown = rows.number();
        while (size > 0) {
            places[ids[--size]] = NONE;
            rows.turnTo(numbers[size]);
            store.run();
        }
        rows.turnTo(shown);
    }

    @Override
    public void growTo(int idBound) {
        int known = places.length;
        places = Arrays.copyOf(places, idBound);
        Arrays.fill(places, known, idBound, NONE);
    }
}
