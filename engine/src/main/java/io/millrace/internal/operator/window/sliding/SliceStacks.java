package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.aggregate.fold.RowOrder;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;

/**
 * The general form of sliding windows: it holds each key's slices, and combines those of one window after another in amortised
 * constant time, by the two-stacks algorithm.
 *
 * <p>A window is split at a <em>pivot</em>. Each slice before it keeps, as its suffix, the merge of itself and all up to the
 * pivot, and the key's head keeps the merge of those from the pivot on, so a result takes two merges. When the window's start
 * passes the pivot, both are built anew. The pivot is then put a little before the window's end, since a row behind the watermark
 * can be added to the part after it, but spoils the part before.
 *
 * <pre>
 * head, under END: | from the pivot on | shape of a ring, or 0; unused | pivot | merged until | next end, or cell in a grid | blob |
 * </pre>
 *
 * The blob is a {@link SliceRing} or the index of {@link SliceSlots}. Those slots are in the table of the heads, so that their
 * aggregates share one pool of blobs.
 */
final class SliceStacks {
    static final long HEAD = Nanos.END;

    private static final int PART_AFTER_PIVOT = 8;

    /** Of so few slices, even the oldest was written lately. */
    private static final int CACHED_SLICES = 4;

    final KeyExtractor extractor;
    final SlotTable table;
    final Accumulator accumulator;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    final int stateBytes;
    private final int pivotOffset;
    private final int mergedUntilOffset;
    private final int nextEndOffset;
    private final int blobOffset;
    private final SliceRing ring;
    private final SliceSlots slots;
    private final boolean hasRings;

    /** Whether a row may be added to a merge of slices. */
    private final boolean mergesTakeRows;

    /** Room for a state for each key that may slide at a time. */
    private final long scratch;

    /** How many keys' results {@link #slideTo} can hold. */
    final int keysAtATime;

    /** Holds the handle of a ring while its slices are moved to slots. */
    private final long formerRing;

    // The current key.
    private long head;
    private boolean inRing;

    // Where the slices lay that last moved.
    private long movedFrom;
    private long movedUntil;

    SliceStacks(WindowOperator.Setup setup, KeyExtractor extractor) {
        this.extractor = extractor;
        AggregateSet set = setup.aggregates().given(RowOrder.ORDERED_MERGES);
        mergesTakeRows = !set.reliesOnOrder();
        stateBytes = set.stateBytes();
        pivotOffset = 2 * stateBytes;
        mergedUntilOffset = pivotOffset + Long.BYTES;
        nextEndOffset = mergedUntilOffset + Long.BYTES;
        blobOffset = nextEndOffset + Long.BYTES;
        List<Integer> blobOffsets = new ArrayList<>(set.blobOffsets());
        set.blobOffsets().forEach(offset -> blobOffsets.add(stateBytes + offset));
        blobOffsets.add(blobOffset);
        table = setup.context().table("slices", extractor, blobOffset + Long.BYTES, blobOffsets);
        accumulator = setup.context().accumulator(set, table);
        ring = new SliceRing(table.blobs(), stateBytes);
        slots = new SliceSlots(table, extractor, stateBytes);
        hasRings = set.blobOffsets().isEmpty() && ring.isUsable();
        keysAtATime = arePlain() ? setup.context().stripRows() : 1;
        scratch = setup.context().scratch((long) keysAtATime * stateBytes);
        formerRing = setup.context().scratch(Long.BYTES);
    }

    /** Whether states are plain bytes, which may be copied and dropped. */
    boolean arePlain() {
        return hasRings && accumulator.mergesExactly();
    }

    /** Sets up a head that has just been created. */
    long begin(long newHead) {
        Memory.putLong(newHead + pivotOffset, Nanos.BEGINNING);
        Memory.putLong(newHead + mergedUntilOffset, Nanos.BEGINNING);
        Memory.putLong(newHead + nextEndOffset, Nanos.END);
        if (hasRings) {
            ring.create(newHead + stateBytes, newHead + blobOffset);
        }
        return newHead;
    }

    void turnTo(long keysHead) {
        head = keysHead;
        inRing = hasRings && Memory.getLong(head + stateBytes) != 0;
        if (inRing) {
            ring.wrap(head + stateBytes, head + blobOffset);
        } else {
            slots.wrap(head, head + blobOffset);
        }
    }

    /** Those of the current key. */
    Slices slices() {
        return inRing ? ring : slots;
    }

    /** The end of the key's next window to close, or END if none of its open windows has a row. */
    long nextEnd() {
        return Memory.getLong(head + nextEndOffset);
    }

    void setNextEnd(long end) {
        Memory.putLong(head + nextEndOffset, end);
    }

    long pivot() {
        return Memory.getLong(head + pivotOffset);
    }

    long mergedUntil() {
        return Memory.getLong(head + mergedUntilOffset);
    }

    /** Notes that the head holds the merge of the slices from a pivot up to a time. */
    void setPivot(long pivot, long mergedUntil) {
        Memory.putLong(head + pivotOffset, pivot);
        Memory.putLong(head + mergedUntilOffset, mergedUntil);
    }

    /** Where the pivot goes when a window is split anew. */
    static long pivotOf(long start, long end) {
        return end - (end - start) / PART_AFTER_PIVOT;
    }

    /** Frees the key's slices. Its head must {@link #begin} again before it has any. */
    void dropSlices() {
        while (!inRing && slots.size() > 0) {
            slots.removeOldest();
        }
        table.blobs().resize(head + blobOffset, 0);
        Memory.putLong(head + stateBytes, 0);
    }

    /** For a head whose slices are in a {@link SliceGrid}: its cell there, or what {@link IdleHeads} keeps in place of one. */
    int cellOf(long keysHead) {
        return (int) Memory.getLong(keysHead + nextEndOffset);
    }

    void setCell(long keysHead, int cell) {
        Memory.putLong(keysHead + nextEndOffset, cell);
    }

    /** Adds a slice, and returns whether the key's others have moved. */
    boolean addSlice(int place, long start) {
        boolean moves = inRing && !ring.appends(place);
        if (moves) {
            movedFrom = ring.address();
            movedUntil = movedFrom + ring.bytes();
            if (!ring.takes(place)) {
                moveToSlots();
            }
        }
        slices().insert(place, start);
        return moves;
    }

    /** Whether a state was among those that last moved. */
    boolean hasMoved(long state) {
        return state >= movedFrom && state < movedUntil;
    }

    private void moveToSlots() {
        Memory.putLong(formerRing, Memory.getLong(head + blobOffset));
        ring.wrap(head + stateBytes, formerRing);
        Memory.putLong(head + blobOffset, 0);
        Memory.putLong(head + stateBytes, 0);
        turnTo(head);
        for (int i = 0; i < ring.size(); i++) {
            slots.insert(i, ring.start(i));
            Memory.copyWords(ring.state(i), slots.state(i), stateBytes);
            Memory.copyWords(ring.suffix(i), slots.suffix(i), stateBytes);
        }
        table.blobs().resize(formerRing, 0);
    }

    /** Keeps the merges right after a row has been added to a slice that may be in them already. */
    void addedBehind(long sliceStart, Batch batch, int row) {
        if (sliceStart < pivot() || (sliceStart < mergedUntil() && !mergesTakeRows)) {
            Memory.putLong(head + pivotOffset, Nanos.BEGINNING);
        } else if (sliceStart < mergedUntil()) {
            accumulator.add(head, batch, row);
        }
    }

    /**
     * The state of the key's next window, which is later than the last that was asked for here. It is valid until the number is given
     * again, which is below {@link #keysAtATime}.
     */
    long slideTo(long start, long end, int number) {
        if (start > pivot()) {
            rebuild(start, pivotOf(start, end));
        }
        mergeUpTo(end);
        Slices slices = slices();
        int oldest = slices.countBefore(start);
        if (slices.start(oldest) < pivot()) {
            return join(slices.suffix(oldest), head, number);
        }
        long result = scratch + (long) number * stateBytes;
        accumulator.set(result, head);
        return result;
    }

    /** Merges two states into room that is valid until the number is given again. */
    long join(long first, long second, int number) {
        long result = scratch + (long) number * stateBytes;
        accumulator.set(result, first);
        accumulator.merge(result, second);
        return result;
    }

    /** Merges into the head the slices that start before a time, and that it lacks. */
    private void mergeUpTo(long end) {
        Slices slices = slices();
        int until = slices.countBeforeRecent(end);
        long mergedUntil = mergedUntil();
        int unmerged = until;
        while (unmerged > 0 && slices.start(unmerged - 1) >= mergedUntil) {
            unmerged--;
        }
        for (; unmerged < until; unmerged++) {
            accumulator.merge(head, slices.state(unmerged));
        }
        Memory.putLong(head + mergedUntilOffset, end);
    }

    /** The state of any window of the key, at a cost that grows with its slices. */
    long combine(long start, long end) {
        accumulator.clear(scratch);
        Slices slices = slices();
        for (int i = slices.countBefore(start); i < slices.size() && slices.start(i) < end; i++) {
            accumulator.merge(scratch, slices.state(i));
        }
        return scratch;
    }

    private void rebuild(long start, long pivot) {
        Slices slices = slices();
        int first = slices.countBefore(start);
        int last = slices.countBeforeRecent(pivot) - 1;
        // The slices were made far apart in time, so each is a cache miss unless they are asked for together.
        long sum = 0;
        for (int i = last; stateBytes > 0 && i >= first; i--) {
            sum += touch(slices.state(i)) + touch(slices.suffix(i));
        }
        touched = sum;
        long later = SlotTable.NONE;
        for (int i = last; i >= first; i--) {
            slices.change(i);
            long suffix = slices.suffix(i);
            accumulator.set(suffix, slices.state(i));
            if (later != SlotTable.NONE) {
                accumulator.merge(suffix, later);
            }
            later = suffix;
        }
        accumulator.clear(head);
        setPivot(pivot, pivot);
    }

    /** Prefetches the oldest slices of the first n heads. It changes the current key. */
    void prefetchOldest(long[] heads, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            turnTo(heads[i]);
            if (inRing && ring.size() > CACHED_SLICES) {
                long middle = ring.suffix(0) + (stateBytes >> 1 & -Long.BYTES);
                sum += ring.start(0) + Memory.getLong(middle) + touch(ring.suffix(0)) + ring.start(1);
            }
        }
        touched = sum;
    }

    private long touch(long state) {
        return Memory.getLong(state) + Memory.getLong(state + stateBytes - Long.BYTES);
    }
}
