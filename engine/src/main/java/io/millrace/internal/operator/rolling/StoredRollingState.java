package io.millrace.internal.operator.rolling;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The base class of rolling state that is kept in tables. A key has a <em>head</em> slot, whose timer is for the moment at which the
 * key is forgotten.
 */
abstract class StoredRollingState implements RollingState {
    /** The namespace of heads. */
    private static final long HEAD = -1;

    static final int PREFETCHED_ROWS = 32;

    final SlotTable table;
    final SlotHints heads;

    /** The key extractor of the rows that have been released. */
    final KeyExtractor extractor;

    /** The indexes of its columns among the results'. */
    final int[] columns;

    private final Stage stage;
    private final @Nullable Expiry life;
    private final long[] headOfRow;

    StoredRollingState(Setup setup, List<String> names, int valueBytes, List<Integer> blobOffsets) {
        OperatorContext context = setup.context();
        columns = names.stream()
                .mapToInt(name -> context.node().schema().column(name).index())
                .toArray();
        extractor = setup.extractor();
        table = context.table(setup.role(), extractor, valueBytes, blobOffsets);
        heads = context.hints(table);
        stage = context.stage();
        life = setup.life();
        headOfRow = new long[context.capacity()];
        if (isOnClock()) {
            context.onClock(this::forgetDue);
        }
    }

    /** Called before a range of a batch's rows is added. */
    void prepare(Batch batch) {}

    /** Prefetches the state of a range of rows. */
    void prefetch(int[] keyIds, int[] rows, int from, int to) {}

    /** Takes the next row of a key, which is no earlier than the last. The key extractor is on it. */
    abstract void add(long head, Batch batch, int row, long time);

    /** Sets its columns as of the last row of the key that the key extractor is on. It changes no result. */
    abstract void write(long head, Batch results, int row);

    @Override
    public boolean hasPeers() {
        return false;
    }

    /** Removes all of a key's slots. */
    void forget(long head) {
        table.remove(head);
    }

    @Override
    public final void addAll(Batch batch, int[] keyIds, int from, int to) {
        addAll(batch, keyIds, batch.selection(), from, to);
    }

    /** Likewise, for a range of a list of positions. */
    final void addAll(Batch batch, int[] keyIds, int[] rows, int from, int to) {
        prepare(batch);
        Timeline timeline = batch.timeline();
        long[] times = timeline.times();
        boolean hasPeers = hasPeers();
        for (int i = from, written = from; i < to; i++) {
            if ((i - from) % PREFETCHED_ROWS == 0) {
                prefetch(keyIds, rows, i, Math.min(to, i + PREFETCHED_ROWS));
            }
            int row = rows[i];
            extractor.turnTo(row, keyIds[row]);
            headOfRow[i] = renew(times[row], timeline.origin(row));
            add(headOfRow[i], batch, row, times[row]);
            if (!hasPeers || i + 1 == to || times[rows[i + 1]] != times[row]) {
                for (; written <= i; written++) {
                    extractor.turnTo(rows[written]);
                    write(headOfRow[written], batch, rows[written]);
                }
            }
        }
    }

    /** Whether it remembers the key that the key extractor is on. */
    final boolean knowsKey() {
        return heads.peek(extractor, HEAD) != SlotTable.NONE;
    }

    /** The head that a row of this time is to be added to, with its life begun anew. */
    final long renew(long time, long origin) {
        long head = heads.find(extractor, HEAD);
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
        long head = heads.create(extractor, HEAD, origin);
        table.schedule(head, endOfLife(time));
        return head;
    }

    private long endOfLife(long time) {
        return life == null ? Nanos.END : Nanos.plus(life.onProcessingTime() ? stage.clockNanos() : time, life.nanos());
    }

    @Override
    public final boolean show(Batch result) {
        long head = table.peek(extractor.key(), extractor.hash(), HEAD);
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

    @Override
    public final void advance(long watermark) {
        if (!isOnClock() || watermark == Nanos.END) {
            forgetDue(watermark);
        }
    }

    private void forgetDue(long now) {
        for (long head; (head = table.pollDue(now)) != SlotTable.NONE; ) {
            forget(head);
        }
    }

    private boolean isOnClock() {
        return life != null && life.onProcessingTime();
    }
}
