package io.millrace.internal.operator.rolling;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.Keyer;
import io.millrace.internal.operator.Site;
import io.millrace.internal.operator.SlotHints;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What some rolling columns remember of each key. A key has a <em>head</em> slot, whose timer is for the moment at which the key
 * is forgotten.
 */
abstract class History {
    /** The namespace of heads. */
    private static final long HEAD = -1;

    static final int PREFETCHED_ROWS = 32;

    final SlotTable table;
    final SlotHints heads;

    /** The keyer of the rows that have been released. */
    final Keyer keyer;

    /** The indexes of its columns among the results'. */
    final int[] columns;

    private final Stage stage;
    private final @Nullable Expiry life;
    private final long[] headOfRow;

    /** A history's place in an operator, and how long it keeps a key after the key's last row. */
    record Setting(
            Site site, Keyer keyer, String role, @Nullable Expiry life) {
        Setting living(Expiry otherLife) {
            return new Setting(site, keyer, role, otherLife);
        }

        RowLayout input() {
            return site.node().input().layout();
        }
    }

    History(Setting setting, List<String> names, int valueBytes, List<Integer> blobOffsets) {
        Site site = setting.site();
        columns = names.stream()
                .mapToInt(name -> site.node().schema().column(name).index())
                .toArray();
        keyer = setting.keyer();
        table = site.table(setting.role(), keyer, valueBytes, blobOffsets);
        heads = site.hints(table);
        stage = site.stage();
        life = setting.life();
        headOfRow = new long[site.capacity()];
        if (isOnClock()) {
            site.onClock(this::forgetDue);
        }
    }

    /** Comes before a range of a batch's rows is added. */
    void prepare(Batch batch) {}

    /** Has the state of a range of rows brought into the cache together. */
    void prefetch(int[] keyIds, int from, int to) {}

    /** Takes the next row of a key, which is no earlier than the last. The keyer has it in hand. */
    abstract void add(long head, Batch batch, int row, long time);

    /** Sets its columns as of the last row of the key that the keyer has in hand. It changes no result. */
    abstract void write(long head, Batch results, int row);

    /** Whether a row's columns are known only once all rows of its time have been added. */
    boolean hasPeers() {
        return false;
    }

    /** Removes all of a key's slots. */
    void forget(long head) {
        table.remove(head);
    }

    /**
     * Adds a range of positions of a batch of results, which are in time order, and sets its columns in each. The batch's
     * timeline has their origins. No later row may have the time of the last, unless the columns are to be written again.
     */
    final void addAll(Batch batch, int[] keyIds, int from, int to) {
        prepare(batch);
        Timeline timeline = batch.timeline();
        long[] times = timeline.times();
        boolean hasPeers = hasPeers();
        for (int row = from, written = from; row < to; row++) {
            if ((row - from) % PREFETCHED_ROWS == 0) {
                prefetch(keyIds, row, Math.min(to, row + PREFETCHED_ROWS));
            }
            keyer.turnTo(row, keyIds[row]);
            headOfRow[row] = renew(times[row], timeline.origin(row));
            add(headOfRow[row], batch, row, times[row]);
            if (!hasPeers || row + 1 == to || times[row + 1] != times[row]) {
                for (; written <= row; written++) {
                    keyer.turnTo(written);
                    write(headOfRow[written], batch, written);
                }
            }
        }
    }

    /** The head that a row of this time is to be added to, with its life begun anew. */
    private long renew(long time, long origin) {
        long head = heads.find(keyer, HEAD);
        if (head == SlotTable.NONE) {
            return begin(time, origin);
        }
        if (life != null) {
            // One watermark may release rows that are further apart than the life, with no timer fired between them.
            if (!life.onProcessingTime() && table.timerTime(head) <= time) {
                forget(head);
                return begin(time, origin);
            }
            table.postpone(head, endOfLife(time));
        }
        return head;
    }

    private long begin(long time, long origin) {
        long head = heads.create(keyer, HEAD, origin);
        table.schedule(head, endOfLife(time));
        return head;
    }

    private long endOfLife(long time) {
        return life == null ? Nanos.END : Nanos.plus(life.onProcessingTime() ? stage.clockNanos() : time, life.nanos());
    }

    /**
     * Sets its columns anew in a batch of one result, for the key that the keyer has in hand, and returns whether it remembers that
     * key. If not, they are null.
     */
    final boolean show(Batch result) {
        long head = table.peek(keyer.key(), keyer.hash(), HEAD);
        for (int column : columns) {
            result.column(column).clear();
            if (head == SlotTable.NONE) {
                result.column(column).setNull(0);
            }
        }
        if (head != SlotTable.NONE) {
            write(head, result, 0);
        }
        return head != SlotTable.NONE;
    }

    /** Frees what no row at or after the watermark can see. */
    final void advance(long watermark) {
        if (!isOnClock() || watermark == Nanos.END) {
            forgetDue(watermark);
        }
    }

    private void forgetDue(long now) {
        for (long head = table.pollDue(now); head != SlotTable.NONE; head = table.pollDue(now)) {
            forget(head);
        }
    }

    private boolean isOnClock() {
        return life != null && life.onProcessingTime();
    }
}
