package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.Accumulator;
import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Keyer;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds each key's slices, and combines those of one window after another in amortised constant time, by merging alone.
 *
 * <p>A window is split at a <em>pivot</em>. Each slice before it keeps, as its suffix, the merge of itself and all up to the
 * pivot, and the key's head keeps the merge of those from the pivot on, so a result takes two merges. When the window's start
 * passes the pivot, both are built anew. The pivot is then put a little before the window's end, since a row behind the watermark
 * can be added to the part after it, but spoils the part before.
 *
 * <pre>
 * head, under END: | from the pivot on | shape of a ring, or 0; unused | pivot | merged until | next end | blob |
 * </pre>
 *
 * The blob is a {@link SliceRing} or the index of {@link SliceSlots}. Those slots are in the table of the heads, so that their
 * aggregates share one pool of blobs.
 */
final class SliceStacks {
    static final long HEAD = Nanos.END;

    private static final int PART_AFTER_PIVOT = 8;

    /** So many keys' cache misses are taken together. */
    private static final int WARMED_KEYS = 32;

    final SlotTable table;
    final Accumulator accumulator;

    /** Keeps the loads that stand in for prefetches. Nothing reads it. */
    long touched;

    private final int stateBytes;
    private final int pivotOffset;
    private final int mergedUntilOffset;
    private final int nextEndOffset;
    private final int blobOffset;
    private final SliceRing ring;
    private final SliceSlots slots;
    private final boolean hasRings;
    private final long scratch;

    /** Holds the handle of a ring while its slices are moved to slots. */
    private final long formerRing;

    private final long[] dueHeads = new long[WARMED_KEYS];
    private final long[] dueStates = new long[4 * WARMED_KEYS];

    // The key in hand.
    private long head;
    private boolean inRing;

    SliceStacks(WindowOperator.Setting setting, Keyer keyer) {
        AggregateSet set = setting.aggregates();
        stateBytes = set.stateBytes();
        pivotOffset = 2 * stateBytes;
        mergedUntilOffset = pivotOffset + Long.BYTES;
        nextEndOffset = mergedUntilOffset + Long.BYTES;
        blobOffset = nextEndOffset + Long.BYTES;
        List<Integer> blobOffsets = new ArrayList<>(set.blobOffsets());
        set.blobOffsets().forEach(offset -> blobOffsets.add(stateBytes + offset));
        blobOffsets.add(blobOffset);
        table = setting.site().table("slices", keyer, blobOffset + Long.BYTES, blobOffsets);
        accumulator = setting.site().accumulator(set, table);
        ring = new SliceRing(table.blobs(), stateBytes);
        slots = new SliceSlots(table, keyer, stateBytes);
        hasRings = set.blobOffsets().isEmpty() && ring.isUsable();
        scratch = setting.stage().scratch(setting.node(), stateBytes).address();
        formerRing = setting.stage().scratch(setting.node(), Long.BYTES).address();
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

    /** Those of the key in hand. */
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

    /** Whether a new slice at a place would move the key's others. */
    boolean wouldMove(int place) {
        return inRing && !ring.appends(place);
    }

    void addSlice(int place, long start) {
        if (inRing && !ring.appends(place) && !ring.takes(place)) {
            moveToSlots();
        }
        slices().insert(place, start);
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
        Slices slices = slices();
        int oldest = slices.countBefore(start);
        if (slices.start(oldest) < Memory.getLong(head + pivotOffset)) {
            accumulator.set(scratch, slices.suffix(oldest));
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
        Slices slices = slices();
        int first = slices.countBefore(start);
        int last = slices.countBefore(pivot) - 1;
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
        Memory.putLong(head + pivotOffset, pivot);
        Memory.putLong(head + mergedUntilOffset, pivot);
    }

    /** Prefetches the states that some keys which are due next will read, and returns for how many keys. It leaves any in hand. */
    int warmDue(long watermark) {
        int count = hasRings ? table.guessDue(watermark, dueHeads) : 0;
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += touch(dueHeads[i]) + Memory.getLong(dueHeads[i] + blobOffset);
        }
        int states = 0;
        for (int i = 0; i < count; i++) {
            turnTo(dueHeads[i]);
            if (inRing) {
                // Each slice's start lies between its two states.
                dueStates[states++] = ring.suffix(0) - Long.BYTES;
                dueStates[states++] = ring.suffix(1) - Long.BYTES;
                dueStates[states++] = ring.state(ring.size() - 1) + Long.BYTES;
                dueStates[states++] = ring.state(ring.size() - 2) + Long.BYTES;
            }
        }
        for (int i = 0; i < states; i++) {
            sum += touch(dueStates[i]) + Memory.getLong(dueStates[i] + (stateBytes >> 1 & -Long.BYTES));
        }
        touched = sum;
        return count == 0 ? WARMED_KEYS : count;
    }

    private long touch(long state) {
        return Memory.getLong(state) + Memory.getLong(state + stateBytes - Long.BYTES);
    }

    private void mergeInto(long state, long from, long until) {
        Slices slices = slices();
        for (int i = slices.countBefore(from); i < slices.size() && slices.start(i) < until; i++) {
            accumulator.merge(state, slices.state(i));
        }
    }
}
