package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.operator.collection.TimeIndex;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.state.table.SlotTable;

/**
 * The general form of a key's slices: each is a slot under its start, in the table of the key's head. The head's
 * {@link TimeIndex} tags each with a {@linkplain SlotTable#reference reference}, so a slice is looked up only if it has moved.
 *
 * <pre>
 * slice: | its rows | suffix |
 * </pre>
 */
final class SliceSlots implements Slices {
    private final SlotTable table;
    private final KeyExtractor extractor;
    private final int stateBytes;
    private final TimeIndex index;
    private long head;

    SliceSlots(SlotTable table, KeyExtractor extractor, int stateBytes) {
        this.table = table;
        this.extractor = extractor;
        this.stateBytes = stateBytes;
        index = new TimeIndex(table.blobs());
    }

    void wrap(long keysHead, long indexHandle) {
        head = keysHead;
        index.wrap(indexHandle);
    }

    @Override
    public int size() {
        return index.size();
    }

    @Override
    public long start(int place) {
        return index.time(place);
    }

    @Override
    public int countBefore(long time) {
        return index.countBefore(time);
    }

    @Override
    public long state(int place) {
        long slice = table.follow((int) index.tag(place), table.origin(head), index.time(place));
        return slice != SlotTable.NONE ? slice : lookUp(place);
    }

    private long lookUp(int place) {
        long key = table.key(head);
        long slice = table.peek(key, extractor.hashOf(key), index.time(place));
        index.set(place, index.time(place), table.reference(slice));
        table.referenceMended();
        return slice;
    }

    @Override
    public long suffix(int place) {
        return state(place) + stateBytes;
    }

    @Override
    public void change(int place) {
        table.change(state(place));
    }

    @Override
    public void insert(int place, long start) {
        index.insert(place, start, table.reference(table.createUnlisted(table.key(head), start, table.origin(head))));
    }

    @Override
    public void removeOldest() {
        table.remove(state(0));
        index.remove(0);
    }
}
