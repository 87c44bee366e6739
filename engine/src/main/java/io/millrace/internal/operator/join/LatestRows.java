package io.millrace.internal.operator.join;

import io.millrace.internal.operator.KeyIds;
import io.millrace.internal.operator.RecentRows;
import java.util.Arrays;
import org.agrona.collections.IntIntConsumer;

/**
 * For each {@linkplain KeyIds key id}, the newest right row of an as-of join that has been released and not yet stored. Most are
 * replaced before a left row asks for them or their room is needed, and so never reach a table.
 */
final class LatestRows implements KeyIds.Notes, IntIntConsumer {
    private static final int NONE = -1;

    private final RecentRows rows;
    private final Runnable store;

    /** By id: the cell of its row, or {@link #NONE}. */
    private int[] cells = {};
    /** The ids that have rows. */
    private int[] ids = {};

    private int size;

    /** The action stores the row that the recent rows show. */
    LatestRows(RecentRows rows, Runnable store) {
        this.rows = rows;
        this.store = store;
    }

    int size() {
        return size;
    }

    /** Takes a row that has been released, by its key's id and its cell. The recent rows have it {@link #clear} before they move. */
    @Override
    public void accept(int id, int cell) {
        ids[size] = id;
        // Only NONE is negative.
        size += cells[id] >>> 31;
        cells[id] = cell;
    }

    /** Has the recent rows show a key's row, and says whether it has one. */
    boolean show(int id) {
        if (cells[id] != NONE) {
            rows.turnTo(cells[id]);
        }
        return cells[id] != NONE;
    }

    /** Stores all rows, and leaves the recent rows showing the one that they did. */
    @Override
    public void clear() {
        int shown = rows.number();
        while (size > 0) {
            int id = ids[--size];
            rows.turnTo(cells[id]);
            cells[id] = NONE;
            store.run();
        }
        rows.turnTo(shown);
    }

    @Override
    public void growTo(int idBound) {
        int known = cells.length;
        ids = Arrays.copyOf(ids, idBound);
        cells = Arrays.copyOf(cells, idBound);
        Arrays.fill(cells, known, idBound, NONE);
    }
}
