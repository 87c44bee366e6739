package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.Accumulator;
import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Keyer;
import io.millrace.internal.operator.TimeIndex;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BitUtil;

/**
 * Holds each key's slices, and combines those of one window after another in amortised constant time, by merging alone.
 *
 * <p>A window is split at a <em>pivot</em>. Each slice before it keeps the merge of itself and all up to the pivot, and the
 * key's head keeps the merge of those from the pivot on, so a result takes two merges. When the window's start passes the pivot,
 * both are built anew. The pivot is then put a little before the window's end, since a row behind the watermark can be added
 * to the part after it, but spoils the part before.
 *
 * <pre>
 * slice, under its start:  | its rows          | up to the pivot |
 * head, under END:         | from the pivot on | unused          | pivot | merged until | next end | index of slices |
 * </pre>
 *
 * Both are in one table, so that their aggregates share one pool of blobs. The index tags each slice with a
 * {@linkplain SlotTable#reference reference}, so a slice is looked up only if it has moved.
 */
final class SliceStacks {
    static final long HEAD = Nanos.END;

    private static final int PART_AFTER_PIVOT = 8;
    private static final int CACHE_LINE = BitUtil.CACHE_LINE_LENGTH;

    /** So many keys' cache misses are taken together. */
    private static final int WARMED_KEYS = 16;

    final SlotTable table;
    final Accumulator accumulator;

    /** Keeps the loads that stand in for prefetches. Nothing reads it. */
    long touched;

    private final int suffixOffset;
    private final int pivotOffset;
    private final int mergedUntilOffset;
    private final int nextEndOffset;
    private final int indexOffset;
    private final TimeIndex index;
    private final long scratch;
    private final Keyer keyer;
    private final long[] dueHeads = new long[WARMED_KEYS];

    // The key in hand.
    private long head;
    private long origin;

    SliceStacks(WindowOperator.Setting setting, Keyer keyer) {
        AggregateSet set = setting.aggregates();
        this.keyer = keyer;
        suffixOffset = set.stateBytes();
        pivotOffset = 2 * suffixOffset;
        mergedUntilOffset = pivotOffset + Long.BYTES;
        nextEndOffset = mergedUntilOffset + Long.BYTES;
        indexOffset = nextEndOffset + Long.BYTES;
        List<Integer> blobOffsets = new ArrayList<>(set.blobOffsets());
        set.blobOffsets().forEach(offset -> blobOffsets.add(suffixOffset + offset));
        blobOffsets.add(indexOffset);
        table = setting.site().table("slices", keyer, indexOffset + Long.BYTES, blobOffsets);
        accumulator = setting.site().accumulator(set, table);
        index = new TimeIndex(table.blobs());
        scratch = setting.stage().scratch(setting.node(), set.stateBytes()).address();
    }

    /** Sets up a head that has just been created. */
    long begin(long newHead) {
        Memory.putLong(newHead + pivotOffset, Nanos.BEGINNING);
        Memory.putLong(newHead + mergedUntilOffset, Nanos.BEGINNING);
        Memory.putLong(newHead + nextEndOffset, Nanos.END);
        return newHead;
    }

    void turnTo(long keysHead) {
        head = keysHead;
        origin = table.origin(head);
        index.wrap(head + indexOffset);
    }

    /** The end of the key's next window to close, or END if none of its open windows has a row. */
    long nextEnd() {
        return Memory.getLong(head + nextEndOffset);
    }

    void setNextEnd(long end) {
        Memory.putLong(head + nextEndOffset, end);
    }

    /** The starts of the key's slices. */
    TimeIndex starts() {
        return index;
    }

    /** The slice at a place in the index, for reading only. */
    long slice(int place) {
        long slice = table.follow((int) index.tag(place), origin, index.time(place));
        return slice != SlotTable.NONE ? slice : lookUp(place);
    }

    private long lookUp(int place) {
        long key = table.key(head);
        long slice = table.peek(key, keyer.hashOf(key), index.time(place));
        index.set(place, index.time(place), table.reference(slice));
        return slice;
    }

    long addSlice(int place, long start) {
        long slice = table.createUnlisted(table.key(head), start, origin);
        index.insert(place, start, table.reference(slice));
        return slice;
    }

    void removeOldestSlice() {
        table.remove(slice(0));
        index.remove(0);
    }

    /** Keeps the merges right after a row has been added to a slice that may be in them already. */
    void addedBehind(long sliceStart, Batch batch, int row) {
        if (sliceStart < Memory.getLong(head + pivotOffset)) {
            Memory.putLong(head + pivotOffset, Nanos.BEGINNING);
        } else if (sliceStart < Memory.getLong(head + mergedUntilOffset)) {
            accumulator.add(head, batch, row);
        }
    }

    /** The state of the key's next window, which is later than the last that was asked for here. */
    long slideTo(long start, long end) {
        if (start > Memory.getLong(head + pivotOffset)) {
            rebuild(start, end - (end - start) / PART_AFTER_PIVOT);
        }
        mergeInto(head, Memory.getLong(head + mergedUntilOffset), end);
        Memory.putLong(head + mergedUntilOffset, end);
        int oldest = index.countBefore(start);
        if (index.time(oldest) < Memory.getLong(head + pivotOffset)) {
            accumulator.set(scratch, slice(oldest) + suffixOffset);
            accumulator.merge(scratch, head);
        } else {
            accumulator.set(scratch, head);
        }
        return scratch;
    }

    /** The state of any window of the key, at a cost that grows with its slices. */
    long combine(long start, long end) {
        accumulator.clear(scratch);
        mergeInto(scratch, start, end);
        return scratch;
    }

    private void rebuild(long start, long pivot) {
        int first = index.countBefore(start);
        int last = index.countBefore(pivot) - 1;
        for (int i = last; i >= first; i--) {
            touch(i);
        }
        long later = SlotTable.NONE;
        for (int i = last; i >= first; i--) {
            long slice = table.change(slice(i));
            accumulator.set(slice + suffixOffset, slice);
            if (later != SlotTable.NONE) {
                accumulator.merge(slice + suffixOffset, later + suffixOffset);
            }
            later = slice;
        }
        accumulator.clear(head);
        Memory.putLong(head + pivotOffset, pivot);
        Memory.putLong(head + mergedUntilOffset, pivot);
    }

    /**
     * Prefetches the oldest slices of some keys that are due next, and returns for how many keys. It leaves any key in hand.
     */
    int warmDue(long watermark) {
        int count = table.guessDue(watermark, dueHeads);
        for (int i = 0; i < count; i++) {
            turnTo(dueHeads[i]);
            touch(0);
        }
        return count;
    }

    /** A key's slices were made far apart in time, so each is a cache miss unless they are asked for together. */
    private void touch(int place) {
        long slice = table.follow((int) index.tag(place), origin, index.time(place));
        long sum = 0;
        for (int at = 0; slice != SlotTable.NONE && at < pivotOffset; at += CACHE_LINE) {
            sum += Memory.getLong(slice + at);
        }
        touched += sum;
    }

    private void mergeInto(long state, long from, long until) {
        for (int i = index.countBefore(from); i < index.size() && index.time(i) < until; i++) {
            accumulator.merge(state, slice(i));
        }
    }
}
