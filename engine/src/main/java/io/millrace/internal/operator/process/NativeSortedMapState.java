package io.millrace.internal.operator.process;

import io.millrace.extension.SortedMapState;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.sorted.SortKeys;
import io.millrace.internal.operator.sorted.SortedTree;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A function's sorted map state. If its entries expire, each put gets a higher number, and a second tree lists them in that order, which is that of expiry.
 *
 * <pre>
 * head:         | tree of entries | tree of puts | last number given |
 * in its entry: | sort key | map key | value | number of its put, if it expires |
 * in a put:     | number | expiry | sort key |
 * </pre>
 */
final class NativeSortedMapState extends NativeState implements SortedMapState {
    private static final int LAST_GIVEN = 2 * SortedTree.HEADER_BYTES;
    private static final int HEAD_BYTES = LAST_GIVEN + 8;
    private static final int EXPIRY = 8;
    private static final int PUT_KEY = 16;

    private final RowLayout keyLayout;
    private final SortKeys sortKeys;
    private final int valueOffset;
    private final int numberOffset;
    private final SortedTree entries;
    private final SortedTree puts;
    private final boolean expires;
    private final RowImporter keys;
    private final RowImporter values;

    /** Room for the sort key that is being looked for. */
    private final long sought;

    private final RowCopy shown;
    private final EntryCopy first;
    private final EntryCopy last;
    private final EntryCopy floor;
    private final EntryCopy ceiling;
    private final Walk walk;
    private final EntryRows entryRows;

    NativeSortedMapState(FunctionCall call, StateSpec spec, RowLayout keyLayout, RowLayout layout) {
        super(call, spec, layout, HEAD_BYTES);
        this.keyLayout = keyLayout;
        sortKeys = new SortKeys(keyLayout);
        expires = spec.ttl() != null;
        int keyBytes = sortKeys.bytes();
        valueOffset = keyBytes + keyLayout.paddedBytes();
        numberOffset = valueOffset + layout.paddedBytes();
        entries = new SortedTree(
                call.context,
                call.extractor,
                "entries of " + spec.title(),
                heads,
                0,
                keyBytes,
                numberOffset + (expires ? Long.BYTES : 0));
        puts = new SortedTree(
                call.context,
                call.extractor,
                "puts of " + spec.title(),
                heads,
                SortedTree.HEADER_BYTES,
                Long.BYTES,
                PUT_KEY + keyBytes);
        keys = new RowImporter(call, keyLayout, "the keys of the " + spec.title(), "its newKey()");
        values = new RowImporter(call, layout, "the values of the " + spec.title(), "its newValue()");
        sought = call.context.scratch(keyBytes);
        shown = new RowCopy(call, layout);
        first = new EntryCopy();
        last = new EntryCopy();
        floor = new EntryCopy();
        ceiling = new EntryCopy();
        walk = new Walk();
        entryRows = new EntryRows(call, keyLayout, layout);
    }

    @Override
    void beginCall() {
        walk.place = Place.AFTER_END;
        super.beginCall();
    }

    /** Puts the trees on a head, and returns whether there is one. */
    private boolean wrap(long head) {
        walk.holdsTree = false;
        if (head != SlotTable.NONE) {
            entries.wrap(head);
            puts.wrap(head);
        }
        return head != SlotTable.NONE;
    }

    @Override
    public long size() {
        call.check();
        return wrap(peekHead()) ? entries.size() : 0;
    }

    @Override
    public RowBuilder newKey() {
        return keys.start();
    }

    @Override
    public RowBuilder newValue() {
        return values.start();
    }

    /** Makes a map key the one that is sought, and returns its row. */
    private long take(RowBuilder key) {
        long row = keys.take(key);
        sortKeys.write(row, sought);
        return row;
    }

    @Override
    public @Nullable Row get(RowBuilder key) {
        take(key);
        try {
            return wrap(peekHead()) && entries.seek(sought) ? shown.of(entries.entry() + valueOffset) : null;
        } catch (RuntimeException e) {
            throw call.fail(e);
        }
    }

    @Override
    public void put(RowBuilder key, RowBuilder value) {
        store(take(key), values.take(value));
    }

    @Override
    public void put(RowBuilder key, Row value) {
        store(take(key), values.take(value));
    }

    private void store(long mapKey, long value) {
        try {
            long head = beginWrite();
            wrap(head);
            boolean replaces = entries.seek(sought);
            long entry = replaces ? entries.change() : entries.insert(sought);
            Memory.copyWords(mapKey, entry + sortKeys.bytes(), keyLayout.paddedBytes());
            Memory.copyWords(value, entry + valueOffset, layout.paddedBytes());
            if (expires) {
                if (replaces) {
                    forgetPut(entry);
                }
                notePut(head, entry);
            }
        } catch (RuntimeException e) {
            throw call.fail(e);
        }
    }

    private void notePut(long head, long entry) {
        long number = Memory.getLong(head + LAST_GIVEN) + 1;
        Memory.putLong(head + LAST_GIVEN, number);
        Memory.putLong(entry + numberOffset, number);
        puts.seek(entry + numberOffset);
        long put = puts.insert(entry + numberOffset);
        Memory.putLong(put + EXPIRY, newExpiry);
        Memory.copyWords(entry, put + PUT_KEY, sortKeys.bytes());
    }

    private void forgetPut(long entry) {
        puts.seek(entry + numberOffset);
        puts.remove();
    }

    @Override
    public boolean remove(RowBuilder key) {
        take(key);
        return removeKey(sought);
    }

    private boolean removeKey(long sortKey) {
        try {
            long head = findHead();
            boolean found = wrap(head) && entries.seek(sortKey);
            if (found) {
                removeCurrent(head);
            }
            return found;
        } catch (RuntimeException e) {
            throw call.fail(e);
        }
    }

    private void removeCurrent(long head) {
        if (expires) {
            forgetPut(entries.entry());
        }
        entries.remove();
        if (entries.size() == 0) {
            heads.remove(head);
        }
    }

    @Override
    public @Nullable Entry first() {
        return first.ofCurrentIf(start(false, true));
    }

    @Override
    public @Nullable Entry last() {
        return last.ofCurrentIf(start(false, false));
    }

    @Override
    public @Nullable Entry floor(RowBuilder key) {
        take(key);
        return floor.ofCurrentIf(start(true, false));
    }

    @Override
    public @Nullable Entry ceiling(RowBuilder key) {
        take(key);
        return ceiling.ofCurrentIf(start(true, true));
    }

    /** Moves to the first entry in a direction, from the sought key or else from the end, and returns whether there is one. */
    private boolean start(boolean fromSought, boolean forward) {
        call.check();
        try {
            return wrap(peekHead()) && (fromSought ? entries.startAt(sought, forward) : entries.start(forward));
        } catch (RuntimeException e) {
            throw call.fail(e);
        }
    }

    @Override
    public Cursor entries() {
        return walk.begin(null, true);
    }

    @Override
    public Cursor entries(RowBuilder from) {
        return walk.begin(from, true);
    }

    @Override
    public Cursor descending() {
        return walk.begin(null, false);
    }

    @Override
    public Cursor descending(RowBuilder from) {
        return walk.begin(from, false);
    }

    /** Entries that do not expire go only all together, and the last is the cheapest to remove. */
    @Override
    protected void removeOldest(long head) {
        wrap(head);
        if (expires) {
            puts.start(true);
            entries.seek(puts.entry() + PUT_KEY);
        } else {
            entries.start(false);
        }
        removeCurrent(head);
    }

    @Override
    protected long oldestExpiry(long head) {
        return expiry(head, true);
    }

    @Override
    protected long newestExpiry(long head) {
        return expiry(head, false);
    }

    private long expiry(long head, boolean ofOldest) {
        wrap(head);
        return puts.start(ofOldest) ? Memory.getLong(puts.entry() + EXPIRY) : Nanos.END;
    }

    @Override
    void inspect(StateInspector.Findings findings) {
        for (boolean more = wrap(peekHead()) && entries.start(true); more; more = entries.step(true)) {
            entryRows.show(spec.name(), entries.entry() + sortKeys.bytes(), entries.entry() + valueOffset, findings);
        }
    }

    private final class EntryCopy implements Entry {
        private final RowCopy key = new RowCopy(call, keyLayout);
        private final RowCopy value = new RowCopy(call, layout);

        @Nullable
        Entry ofCurrentIf(boolean found) {
            if (!found) {
                return null;
            }
            key.keep(entries.entry() + sortKeys.bytes());
            value.keep(entries.entry() + valueOffset);
            return this;
        }

        @Override
        public Row key() {
            call.check();
            return key.view();
        }

        @Override
        public Row value() {
            call.check();
            return value.view();
        }
    }

    /** Where a cursor is. */
    private enum Place {
        BEFORE_ALL,
        BEFORE_KEY,
        ON_ENTRY,
        AFTER_END
    }

    private final class Walk implements Cursor {
        private final EntryCopy current = new EntryCopy();

        /** The sort key that it is on or before. */
        private final long sortKey = call.context.scratch(sortKeys.bytes());

        private Place place = Place.AFTER_END;
        private boolean forward;

        /** Whether the tree is still on its entry, so that the next is a step away. */
        private boolean holdsTree;

        Cursor begin(@Nullable RowBuilder from, boolean upwards) {
            call.check();
            if (from != null) {
                sortKeys.write(keys.take(from), sortKey);
            }
            place = from == null ? Place.BEFORE_ALL : Place.BEFORE_KEY;
            forward = upwards;
            holdsTree = false;
            return this;
        }

        @Override
        public boolean next() {
            call.check();
            try {
                holdsTree = place != Place.AFTER_END && (holdsTree ? entries.step(forward) : findNext());
            } catch (RuntimeException e) {
                throw call.fail(e);
            }
            place = holdsTree ? Place.ON_ENTRY : Place.AFTER_END;
            if (current.ofCurrentIf(holdsTree) != null) {
                Memory.copyWords(entries.entry(), sortKey, sortKeys.bytes());
            }
            return holdsTree;
        }

        private boolean findNext() {
            if (!wrap(peekHead())) {
                return false;
            }
            if (place == Place.BEFORE_ALL) {
                return entries.start(forward);
            }
            return entries.startAt(sortKey, forward)
                    && (place == Place.BEFORE_KEY
                            || entries.compare(entries.entry(), sortKey) != 0
                            || entries.step(forward));
        }

        @Override
        public Row key() {
            checkOnEntry(place == Place.ON_ENTRY);
            return current.key.view();
        }

        @Override
        public Row value() {
            checkOnEntry(place == Place.ON_ENTRY);
            return current.value.view();
        }

        @Override
        public void remove() {
            checkOnEntry(place == Place.ON_ENTRY);
            removeKey(sortKey);
        }
    }
}
