package io.millrace.internal.operator.join;

import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.operator.sorted.SortedTree;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * Stores the rows of one side of a {@link PairJoin}. Each key has a slot, with a tree of its rows and a timer for the earliest. It is a
 * cursor, which is put on a key and then on one of its <em>entries</em>.
 *
 * <pre>
 * | time | place | arrival | twice the number of its partners, plus 1 if its results are those of a paired row | row |
 * </pre>
 *
 * <p>The branches of a union number their changes apart, so two rows may have one time and place. Their arrival tells those apart.
 */
final class HeldRows {
    private static final int PLACE = 8;
    private static final int ARRIVAL = 16;
    private static final int SORT_KEY_BYTES = 24;
    private static final int STATUS = 24;
    private static final int ROW = 32;

    /** Over RocksDB, a walk lets the caches settle after this many entries. */
    private static final int STRIDE = 256;

    private final OperatorContext context;
    private final RowLayout layout;
    private final SlotTable keys;
    private final SlotHints hints;
    private final SortedTree tree;
    private final long sought;
    private final boolean isTiered;

    /** It is on the key that the cursor is on. */
    private KeyExtractor extractor;

    private long head;
    private int steps;

    HeldRows(OperatorContext context, String side, KeyExtractor extractor) {
        this.context = context;
        this.extractor = extractor;
        layout = extractor.format().layout();
        keys = context.table(side + " keys", extractor, SortedTree.HEADER_BYTES, List.of());
        hints = context.hints(keys);
        tree = new SortedTree(context, extractor, side + " trees", keys, 0, SORT_KEY_BYTES, ROW + layout.paddedBytes());
        sought = context.scratch(SORT_KEY_BYTES);
        isTiered = context.stage().tier() != null;
    }

    static long time(long entry) {
        return Memory.getLong(entry);
    }

    static long place(long entry) {
        return Memory.getLong(entry + PLACE);
    }

    static long row(long entry) {
        return entry + ROW;
    }

    static long partners(long entry) {
        return Memory.getLong(entry + STATUS) >> 1;
    }

    /** Whether its results say that it has a partner. In the middle of a change, it may have just lost its last. */
    static boolean isPaired(long entry) {
        return (Memory.getLong(entry + STATUS) & 1) != 0;
    }

    private static void setStatus(long entry, long partners, boolean paired) {
        Memory.putLong(entry + STATUS, partners << 1 | (paired ? 1 : 0));
    }

    /** Adds a row of the key that an extractor is on, and returns the place for its columns. */
    long add(KeyExtractor key, long time, long place, long arrival, long partners) {
        head = hints.find(key, 0);
        boolean isNew = head == SlotTable.NONE;
        head = isNew ? hints.create(key, 0, arrival) : head;
        if (isNew || time < keys.timerTime(head)) {
            keys.schedule(head, time);
        }
        tree.wrap(head);
        tree.seek(sortKey(time, place, arrival));
        long entry = tree.insert(sought);
        setStatus(entry, partners, partners > 0);
        return row(entry);
    }

    private long sortKey(long time, long place, long arrival) {
        Memory.putLong(sought, time);
        Memory.putLong(sought + PLACE, place);
        Memory.putLong(sought + ARRIVAL, arrival);
        return sought;
    }

    /** Moves to the first entry from a time on, of the key that an extractor is on, and returns whether there is one. */
    boolean startAt(KeyExtractor key, long time) {
        return startAt(key, time, Long.MIN_VALUE);
    }

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    private boolean startAt(KeyExtractor key, long time, long place) {
        if (extractor != key) {
            extractor = key;
        }
        sortKey(time, place, Long.MIN_VALUE);
        return resume();
    }

    private boolean resume() {
        head = hints.peek(extractor, 0);
        if (head == SlotTable.NONE) {
            return false;
        }
        tree.wrap(head);
        return tree.startAt(sought, true);
    }

    /** Moves to the entry that equals a row, and returns whether there is one. */
    boolean find(KeyExtractor key, long time, long place, long row) {
        for (boolean more = startAt(key, time, place);
                more && time(entry()) == time && place(entry()) == place;
                more = next()) {
            if (Memory.equalWords(row(entry()), row, layout.paddedBytes())) {
                return true;
            }
        }
        return false;
    }

    /** The entry that the cursor is on, for reading only. */
    long entry() {
        return tree.entry();
    }

    void setStatus(long partners, boolean paired) {
        setStatus(tree.change(), partners, paired);
    }

    /** Moves to the next entry, and returns whether there is one. The caller must hold no other slot's address. */
    boolean next() {
        boolean more = tree.step(true);
        if (!more || !isTiered || ++steps % STRIDE != 0) {
            return more;
        }
        Memory.copyWords(entry(), sought, SORT_KEY_BYTES);
        context.settle();
        return resume();
    }

    /** Removes the entry, and otherwise does as {@link #next}. */
    boolean removeAndNext() {
        Memory.copyWords(entry(), sought, SORT_KEY_BYTES);
        remove();
        context.settle();
        return resume();
    }

    /** Removes the entry that the cursor is on, and returns whether its key has others. */
    boolean remove() {
        keys.change(head);
        tree.remove();
        if (tree.size() > 0) {
            return true;
        }
        keys.remove(head);
        return false;
    }

    /** Moves to the earliest entry of all keys, if it is no later than a time, and says whether it is. The caller must then {@link #expire} it. */
    boolean startAtDue(long latest) {
        while ((head = keys.pollDue(latest)) != SlotTable.NONE) {
            tree.wrap(head);
            tree.start(true);
            if (time(entry()) == keys.timerTime(head)) {
                context.order().firing(time(entry()), keys.origin(head));
                return true;
            }
            keys.schedule(head, time(entry()));
        }
        return false;
    }

    void expire() {
        if (remove()) {
            tree.start(true);
            keys.schedule(head, time(entry()));
        }
        context.settle();
    }

    /** Shows the rows of the key that an extractor is on. */
    void show(KeyExtractor key, String part, StateInspector.Findings findings) {
        for (boolean more = startAt(key, Nanos.BEGINNING); more; more = next()) {
            findings.add(part, layout, row(entry()));
        }
    }
}
