package io.millrace.internal.operator.correction;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.collection.TimeIndex;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * The rows that windows keep so that any can be taken out again. A key's rows are sorted by time and place, and cut into <em>chunks</em>.
 * Each chunk has the aggregates of its own rows, computed when they are first needed. So a change costs one chunk's rows and one merge
 * for each other chunk, whatever the aggregates are.
 *
 * <p>Once the watermark is more than the horizon past a chunk, it is <em>frozen</em>: it forgets its rows, and joins a frozen chunk before it.
 *
 * <pre>
 * a key's head: | the numbers of its chunks, by their first times (blob) | the last number given |
 * </pre>
 */
final class RowChunks {
    /** Says which rows may share a chunk, which they must not if a window could have one without the other. */
    interface Panes {
        boolean share(long earlierTime, long laterTime);
    }

    private static final long NONE = SlotTable.NONE;
    private static final int MOST_ROWS = 128;
    /** A key's chunks are numbered from 1. */
    private static final long NO_NUMBER = 0;

    private final KeyExtractor extractor;
    private final Panes panes;
    private final long horizonNanos;
    private final SlotTable heads;
    private final SlotTable chunks;
    private final TimeIndex index;
    private final RowChunk chunk;
    private final ResultOrder order;

    // The key that was last turned to.
    private long key;
    private long hash;
    private long head;

    // The chunk of that key that was last looked up.
    private long lastNumber = NO_NUMBER;
    private long lastChunk;

    // What the last change found.
    private boolean beganChunk;
    private boolean isLastOfItsTime;
    private long timeBefore;
    private long timeAfter;

    RowChunks(WindowOperator.Setup setup, KeyExtractor extractor, Panes panes, long horizonNanos) {
        OperatorContext context = setup.context();
        this.extractor = extractor;
        this.panes = panes;
        this.horizonNanos = horizonNanos;
        order = context.order();
        heads = context.table("keys", extractor, 2 * Long.BYTES, List.of(0));
        index = new TimeIndex(heads.blobs());
        chunk = new RowChunk(setup, extractor);
        chunks = chunk.table;
    }

    /** Moves to a key, whose bytes must stay where they are. */
    void turnTo(long newKey, long newHash) {
        key = newKey;
        hash = newHash;
        lastNumber = NO_NUMBER;
        head = heads.peek(key, hash, 0);
        if (head != NONE) {
            index.wrap(head);
        }
    }

    private int size() {
        return head == NONE ? 0 : index.size();
    }

    private RowChunk at(int position) {
        long number = index.tag(position);
        if (number != lastNumber) {
            lastChunk = chunks.peek(key, hash, number);
            lastNumber = number;
        }
        return chunk.wrap(lastChunk);
    }

    /** The position of the last chunk that begins at or before a row, or -1. */
    private int locate(long time, long place) {
        if (head == NONE) {
            return -1;
        }
        int low = index.countBefore(time);
        // Most rows are new, and follow all others of their time, so the last chunk is tried first.
        for (int high = index.countBefore(time + 1), middle = high - 1; low < high; middle = (low + high) >>> 1) {
            if (at(middle).beginsBy(place)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    /** Takes a {@link Change#PUT}. */
    void put(Batch batch, int row, long time) {
        long place = Change.placeOf(batch, row);
        int position = locate(time, place);
        beganChunk = false;
        if (position < 0 || !at(position).takes(time, place, panes, MOST_ROWS)) {
            position++;
            beganChunk = position == size()
                    || !panes.share(time, index.time(position))
                    || at(position).isFrozen();
            if (beganChunk) {
                begin(position, time);
            }
        }
        boolean endsTies = at(position).put(batch, row, time, place);
        isLastOfItsTime = endsTies && (position + 1 == size() || index.time(position + 1) > time);
        noteFirstTime(position);
        if (chunk.size() > MOST_ROWS) {
            cut(position, chunk.middle());
        }
    }

    /** Whether the last row that was put may be the first of its pane. */
    boolean beganChunk() {
        return beganChunk;
    }

    /** Whether no row of its time follows it, so that it can be added to aggregates that have all the others. */
    boolean isLastOfItsTime() {
        return isLastOfItsTime;
    }

    private long begin(int position, long firstTime) {
        head = head == NONE ? heads.create(key, hash, 0, order.origin()) : heads.change(head);
        long number = Memory.getLong(head + Long.BYTES) + 1;
        Memory.putLong(head + Long.BYTES, number);
        index.wrap(head);
        index.insert(position, firstTime, number);
        long slot = chunks.create(key, hash, number, order.origin());
        chunks.schedule(slot, freezingTime(firstTime));
        return slot;
    }

    private void noteFirstTime(int position) {
        if (index.time(position) != chunk.firstTime()) {
            heads.change(head);
            index.set(position, chunk.firstTime(), index.tag(position));
        }
    }

    /** Moves a chunk's entries, from one on, to a new chunk after it. */
    private void cut(int position, int entry) {
        if (entry < at(position).size()) {
            long rest = begin(position + 1, chunk.time(entry));
            at(position).moveTo(rest, entry);
        }
    }

    /** Takes a {@link Change#HIDE}, and returns whether it has the row. */
    boolean hide(Batch batch, int row, long time) {
        long place = Change.placeOf(batch, row);
        int position = locate(time, place);
        return position >= 0 && at(position).hide(batch, row, time, place);
    }

    /** Takes a {@link Change#DROP}, and returns whether the row was still hidden. */
    boolean drop(long time, long place) {
        int position = locate(time, place);
        int entry = position < 0 ? -1 : at(position).findHidden(time, place);
        if (entry < 0) {
            return false;
        }
        timeAfter = entry + 1 < chunk.size()
                ? chunk.time(entry + 1)
                : position + 1 < size() ? index.time(position + 1) : Nanos.END;
        timeBefore = entry > 0
                ? chunk.time(entry - 1)
                : position > 0 ? at(position - 1).lastTime() : Nanos.BEGINNING;
        if (at(position).size() == 1) {
            remove(position);
            return true;
        }
        chunk.removeHidden(entry);
        noteFirstTime(position);
        if (entry > 0 && entry < chunk.size() && !panes.share(timeBefore, timeAfter)) {
            cut(position, entry);
        }
        return true;
    }

    /** The time of the key's row before the one last dropped, or the beginning of time. */
    long timeBefore() {
        return timeBefore;
    }

    /** Likewise after it, or the end of time. */
    long timeAfter() {
        return timeAfter;
    }

    private void remove(int position) {
        lastNumber = NO_NUMBER;
        chunks.remove(chunks.find(key, hash, index.tag(position)));
        if (index.size() == 1) {
            heads.remove(head);
            head = NONE;
        } else {
            heads.change(head);
            index.remove(position);
        }
    }

    /** Removes the chunks that begin before a time. */
    void removeBefore(long time) {
        while (size() > 0 && index.time(0) < time) {
            remove(0);
        }
    }

    /** The first time at which a chunk begins, from one on, or the end of time. */
    long firstTimeFrom(long time) {
        int position = head == NONE ? 0 : index.countBefore(time);
        return position < size() ? index.time(position) : Nanos.END;
    }

    /** Whether any row counts in {@code [from, to)}, which is made of whole panes. */
    boolean hasRows(long from, long to) {
        for (int i = head == NONE ? 0 : index.countBefore(from); i < size() && index.time(i) < to; i++) {
            if (at(i).hasRows()) {
                return true;
            }
        }
        return false;
    }

    /** Makes a state hold the rows of such a span, and no others. */
    void aggregate(long from, long to, Accumulator accumulator, long state) {
        accumulator.clear(state);
        for (int i = head == NONE ? 0 : index.countBefore(from); i < size() && index.time(i) < to; i++) {
            accumulator.merge(state, at(i).aggregates());
        }
    }

    private long freezingTime(long lastTime) {
        return Nanos.plus(Nanos.plus(lastTime, horizonNanos), 1);
    }

    /** Freezes the chunks that a watermark has left behind. It leaves no key turned to. */
    void freeze(long watermark) {
        for (long slot; (slot = chunks.pollDue(watermark)) != NONE; ) {
            long due = freezingTime(chunk.wrap(slot).lastTime());
            if (due > chunks.timerTime(slot)) {
                chunks.schedule(slot, due);
                continue;
            }
            chunk.freeze();
            long firstTime = chunk.firstTime();
            turnTo(chunks.key(slot), extractor.hashOf(chunks.key(slot)));
            int position = index.countBefore(firstTime);
            while (index.tag(position) != chunks.namespace(slot)) {
                position++;
            }
            if (position > 0 && at(position - 1).isFrozen() && panes.share(chunk.lastTime(), firstTime)) {
                chunk.append(slot);
                remove(position);
            }
        }
    }

    long nextFreezing() {
        return chunks.earliestTimer();
    }
}
