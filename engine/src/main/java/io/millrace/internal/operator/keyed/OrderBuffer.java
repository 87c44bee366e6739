package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.ColumnarRing;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * Holds rows until the watermark reaches them, and releases them by time and then arrival, across all keys. The newest are in the
 * {@link RecentRows}. A row that was spilled from there is a slot in a table, with its origin as the namespace and a timer for its
 * time.
 */
public final class OrderBuffer {
    private final OperatorContext context;
    private final RowLayout layout;
    private final KeyExtractor extractor;
    private final SlotTable table;
    private final RecentRows recent;

    /** Copies of the rows last released from the table, in a ring. */
    private final long copies;

    private int nextCopy;

    // The row last released.
    private long handle;
    private long time;
    private long origin;
    private int keyId;

    /** Takes a released row, which is valid until this returns, and whose key the {@linkplain #extractor key extractor} is on. */
    public interface Reader {
        void row(long row, long time);
    }

    /** An operator with several buffers tells them apart by their roles.  */
    public OrderBuffer(OperatorContext context, String role, KeyFormat key) {
        this.context = context;
        layout = key.layout();
        extractor = new KeyExtractor(context, key);
        table = context.table(role, extractor, layout.paddedBytes(), List.of());
        recent = new RecentRows(context, layout, this::keep);
        copies = context.stage().buffer((context.capacity() + 1L) * layout.paddedBytes());
    }

    /** The key extractor of released rows. */
    public KeyExtractor extractor() {
        return extractor;
    }

    /** Where rows are added. */
    public RecentRows intake() {
        return recent;
    }

    private void keep(RecentRows spilled) {
        long row = spilled.row();
        extractor.turnToStored(row, KeyIds.NONE);
        long slot = table.createUnlisted(extractor.key(), spilled.origin(), spilled.origin());
        layout.copy(row, slot);
        table.schedule(slot, spilled.time());
    }

    /** Gives a reader each row up to a watermark, with the order at that row. The operator must hold no slot. */
    public void release(long watermark, Reader reader) {
        while (next(watermark)) {
            context.order().firing(time, origin);
            long row = row(handle);
            extractor.turnToStored(row, keyId);
            try {
                reader.row(row, time);
            } catch (Throwable e) {
                throw OperatorFailure.in(context.node(), extractor.describe(), e);
            }
            context.settle();
        }
    }

    /** Releases the first row if it is at or before a time, and returns whether it did. The operator must hold no slot. */
    public boolean next(long latest) {
        // The table's rows all arrived before the others, so of equal times they go first.
        long earliest = recent.earliestOr(latest);
        if (table.earliestTimer() <= earliest && takeStored(table.pollDue(earliest))) {
            return true;
        }
        if (!recent.next(latest)) {
            return false;
        }
        handle = recent.handle();
        time = recent.time();
        origin = recent.origin();
        keyId = recent.keyId();
        return true;
    }

    /**
     * Follows a {@link #next} that has released a row. It releases the recent rows that come next, up to a time, to the positions
     * from one on, as results of the current step. It returns the position after them.
     */
    int releaseInto(long latest, long[] handles, int[] keyIds, Timeline timeline, int first) {
        long stored = table.earliestTimer();
        return stored == Nanos.BEGINNING
                ? first
                : recent.releaseInto(Math.min(latest, stored - 1), handles, keyIds, timeline, first);
    }

    /**
     * Releases as many rows up to a time as the arrays hold, which is a batch at most, and returns how many. Their times and origins go to the
     * timeline.
     */
    public int releaseAll(long latest, long[] handles, int[] keyIds, Timeline timeline) {
        int count = 0;
        while (count < handles.length && next(latest)) {
            handles[count] = handle;
            keyIds[count] = keyId;
            timeline.times()[count] = time;
            timeline.origins()[count] = origin;
            count = releaseInto(latest, handles, keyIds, timeline, count + 1);
        }
        return count;
    }

    private boolean takeStored(long slot) {
        if (slot == SlotTable.NONE) {
            return false;
        }
        handle = copies + (long) nextCopy * layout.paddedBytes();
        nextCopy = nextCopy == context.capacity() ? 0 : nextCopy + 1;
        layout.copy(slot, handle);
        time = table.timerTime(slot);
        origin = table.origin(slot);
        keyId = KeyIds.NONE;
        table.remove(slot);
        return true;
    }

    /** The {@linkplain ColumnarRing handle} of the row last released. It is valid until a row is added, or a whole batch more has been released. */
    public long handle() {
        return handle;
    }

    /** A released row in the stored layout, which is valid until the next call. */
    public long row(long rowHandle) {
        if (!ColumnarRing.isCell(rowHandle)) {
            return rowHandle;
        }
        recent.turnToHandle(rowHandle);
        return recent.row();
    }

    public long time() {
        return time;
    }

    public long origin() {
        return origin;
    }

    public int keyId() {
        return keyId;
    }
}
