package io.millrace.internal.operator.process;

import static io.millrace.internal.operator.process.MapEntries.NO_ENTRY;

import io.millrace.extension.MapState;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.row.Float64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A function's map state. Every put makes an entry with a higher number, and entries are linked in that order, which is the order of
 * iteration and of expiry.
 *
 * <pre>
 * head:         | oldest number | newest number | last number given | size |
 * in its entry: | older number | newer number | expiry |
 * </pre>
 */
final class NativeMapState extends NativeState implements MapState {
    private static final int OLDEST = 0;
    private static final int NEWEST = 8;
    private static final int LAST_GIVEN = 16;
    private static final int SIZE = 24;
    private static final int HEAD_BYTES = 32;
    private static final int OLDER = MapEntries.OWN;
    private static final int NEWER = OLDER + 8;
    private static final int EXPIRY = NEWER + 8;
    private static final int MAP_KEY = EXPIRY + 8;
    private static final long NEGATIVE_ZERO = Double.doubleToLongBits(-0.0);

    private final RowLayout keyLayout;
    private final RowField[] floatKeys;
    private final MapEntries entries;
    private final RowImporter keys;
    private final RowImporter values;
    private final RowCopy shown;
    private final Walk walk;
    private final EntryRows entryRows;

    NativeMapState(FunctionCall call, StateSpec spec, RowLayout keyLayout, RowLayout layout) {
        super(call, spec, layout, HEAD_BYTES);
        this.keyLayout = keyLayout;
        floatKeys = keyLayout.schema().columns().stream()
                .filter(Float64Column.class::isInstance)
                .map(column -> keyLayout.field(column.index()))
                .toArray(RowField[]::new);
        entries = new MapEntries(call, spec.title(), MAP_KEY, keyLayout.paddedBytes(), layout.paddedBytes());
        keys = new RowImporter(call, keyLayout, "the keys of the " + spec.title(), "its newKey()");
        values = new RowImporter(call, layout, "the values of the " + spec.title(), "its newValue()");
        shown = new RowCopy(call, layout);
        walk = new Walk();
        entryRows = new EntryRows(call, keyLayout, layout);
    }

    @Override
    void beginCall() {
        walk.start(SlotTable.NONE);
        super.beginCall();
    }

    @Override
    public long size() {
        call.check();
        long head = peekHead();
        return head == SlotTable.NONE ? 0 : Memory.getLong(head + SIZE);
    }

    @Override
    public RowBuilder newKey() {
        return keys.start();
    }

    @Override
    public RowBuilder newValue() {
        return values.start();
    }

    @Override
    public @Nullable Row get(RowBuilder key) {
        long number = entries.numberOf(take(key));
        return number == NO_ENTRY ? null : shown.of(entries.valueOf(entries.peek(number)));
    }

    @Override
    public void put(RowBuilder key, RowBuilder value) {
        store(take(key), values.take(value));
    }

    @Override
    public void put(RowBuilder key, Row value) {
        store(take(key), values.take(value));
    }

    @Override
    public boolean remove(RowBuilder key) {
        return removeKey(take(key));
    }

    @Override
    public Cursor entries() {
        call.check();
        walk.start(peekHead());
        return walk;
    }

    /** The two zeroes of a float are one map key, as they are one key of a flow. */
    private long take(RowBuilder key) {
        long row = keys.take(key);
        for (RowField field : floatKeys) {
            if (field.getLong(row) == NEGATIVE_ZERO) {
                field.putLong(row, 0);
            }
        }
        return row;
    }

    private void store(long mapKey, long value) {
        long head = beginWrite();
        long replaced = entries.numberOf(mapKey);
        if (replaced != NO_ENTRY) {
            unlink(head, replaced);
        }
        long number = Memory.getLong(head + LAST_GIVEN) + 1;
        long older = Memory.getLong(head + NEWEST);
        long entry = entries.add(number, mapKey, value);
        Memory.putLong(entry + OLDER, older);
        Memory.putLong(entry + EXPIRY, newExpiry);
        Memory.putLong(older == NO_ENTRY ? head + OLDEST : entries.find(older) + NEWER, number);
        Memory.putLong(head + NEWEST, number);
        Memory.putLong(head + LAST_GIVEN, number);
        Memory.putLong(head + SIZE, Memory.getLong(head + SIZE) + 1);
    }

    private boolean removeKey(long mapKey) {
        long number = entries.numberOf(mapKey);
        if (number != NO_ENTRY) {
            discard(findHead(), number);
        }
        return number != NO_ENTRY;
    }

    private void discard(long head, long number) {
        unlink(head, number);
        if (Memory.getLong(head + SIZE) == 0) {
            heads.remove(head);
        }
    }

    private void unlink(long head, long number) {
        long entry = entries.find(number);
        long older = Memory.getLong(entry + OLDER);
        long newer = Memory.getLong(entry + NEWER);
        entries.remove(entry);
        Memory.putLong(older == NO_ENTRY ? head + OLDEST : entries.find(older) + NEWER, newer);
        Memory.putLong(newer == NO_ENTRY ? head + NEWEST : entries.find(newer) + OLDER, older);
        Memory.putLong(head + SIZE, Memory.getLong(head + SIZE) - 1);
        if (walk.upcoming == number) {
            walk.upcoming = newer;
        }
    }

    @Override
    protected void removeOldest(long head) {
        discard(head, Memory.getLong(head + OLDEST));
    }

    @Override
    protected long oldestExpiry(long head) {
        return Memory.getLong(entries.peek(Memory.getLong(head + OLDEST)) + EXPIRY);
    }

    @Override
    protected long newestExpiry(long head) {
        return Memory.getLong(entries.peek(Memory.getLong(head + NEWEST)) + EXPIRY);
    }

    @Override
    void inspect(StateInspector.Findings findings) {
        long head = peekHead();
        long number = head == SlotTable.NONE ? NO_ENTRY : Memory.getLong(head + OLDEST);
        while (number != NO_ENTRY) {
            long entry = entries.peek(number);
            entryRows.show(spec.name(), entries.keyOf(entry), entries.valueOf(entry), findings);
            number = Memory.getLong(entry + NEWER);
        }
    }

    private final class Walk implements Cursor {
        private final RowCopy key = new RowCopy(call, keyLayout);
        private final RowCopy value = new RowCopy(call, layout);
        private long upcoming;
        private long lastNumber;
        private boolean onEntry;

        void start(long head) {
            upcoming = head == SlotTable.NONE ? NO_ENTRY : Memory.getLong(head + OLDEST);
            lastNumber = head == SlotTable.NONE ? NO_ENTRY : Memory.getLong(head + NEWEST);
            onEntry = false;
        }

        @Override
        public boolean next() {
            call.check();
            onEntry = upcoming != NO_ENTRY && upcoming <= lastNumber;
            if (onEntry) {
                long entry = entries.peek(upcoming);
                key.of(entries.keyOf(entry));
                value.of(entries.valueOf(entry));
                upcoming = Memory.getLong(entry + NEWER);
            }
            return onEntry;
        }

        @Override
        public Row key() {
            checkOnEntry(onEntry);
            return key.view();
        }

        @Override
        public Row value() {
            checkOnEntry(onEntry);
            return value.view();
        }

        @Override
        public void remove() {
            checkOnEntry(onEntry);
            removeKey(key.address());
        }
    }
}
