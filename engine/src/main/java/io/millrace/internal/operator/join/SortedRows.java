package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.operator.sorted.SortedTree;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds each key's rows in a tree, so that any can be found or removed, and each is freed at its own time. A key's slot has a timer for its
 * earliest. They are sorted by time, place and arrival, since the branches of a union number their changes apart and may share a place.
 */
final class SortedRows extends HeldRows {
    private static final int SORT_KEY_BYTES = STATUS;

    private final SlotTable keys;
    private final SlotHints hints;
    private final SortedTree tree;
    private final LongConsumer freed;
    private final long sought;
    private long head;

    /** Null unless the rows are {@linkplain #freeze frozen}. */
    private @Nullable OnlyEntries known;

    /** The entry of a walk that has no other, or 0 for a walk through the tree. */
    private long only;

    /** {@code freed} is shown each entry before it is freed, with the order of results at its timer. */
    SortedRows(OperatorContext context, String side, KeyExtractor extractor, LongConsumer freed) {
        super(context, extractor);
        this.freed = freed;
        keys = context.table(side + " keys", extractor, SortedTree.HEADER_BYTES, List.of());
        hints = context.hints(keys);
        tree = new SortedTree(context, extractor, side + " trees", keys, 0, SORT_KEY_BYTES, ROW + layout.paddedBytes());
        sought = context.scratch(SORT_KEY_BYTES);
    }

    @Override
    void add(KeyExtractor key, Batch batch, int row, long time, long place, long arrival, long partners) {
        fill(create(key, time, place, arrival), batch, row, partners);
    }

    private long create(KeyExtractor key, long time, long place, long arrival) {
        head = hints.find(key, 0);
        boolean isNew = head == SlotTable.NONE;
        head = isNew ? hints.create(key, 0, arrival) : head;
        if (isNew || time < keys.timerTime(head)) {
            keys.schedule(head, time);
        }
        tree.wrap(head);
        tree.seek(sortKey(time, place, arrival));
        return tree.insert(sought);
    }

    private long sortKey(long time, long place, long arrival) {
        setHead(sought, time, place, arrival);
        return sought;
    }

    @Override
    boolean begin() {
        only = 0;
        if (known == null || !extractor.hasId()) {
            return beginInTree();
        }
        long entry = known.byId[extractor.id()];
        if (entry == OnlyEntries.UNKNOWN) {
            entry = !beginInTree() ? OnlyEntries.NO_ENTRY : tree.size() == 1 ? entry() : OnlyEntries.SEVERAL;
            known.byId[extractor.id()] = entry;
        }
        if (entry == OnlyEntries.SEVERAL) {
            return beginInTree();
        }
        only = entry;
        return entry != OnlyEntries.NO_ENTRY;
    }

    private boolean beginInTree() {
        return isWithin(startAt(sortKey(from, Long.MIN_VALUE, Long.MIN_VALUE)));
    }

    /** Promises that no entry will be added or changed, and that each walk is over all times, until all are freed. Their addresses then hold. */
    void freeze() {
        if (known == null && context.stage().tier() == null) {
            known = context.keyIds().add(new OnlyEntries());
        }
    }

    private boolean startAt(long sortKey) {
        head = keys.size() == 0 ? SlotTable.NONE : hints.peek(extractor, 0);
        if (head == SlotTable.NONE) {
            return false;
        }
        tree.wrap(head);
        return tree.startAt(sortKey, true);
    }

    /** Whether the cursor is on an entry of the walk. Past its last time, it goes on to the rows that have none. */
    private boolean isWithin(boolean isOnEntry) {
        return isOnEntry
                && (time(entry()) <= to
                        || time(entry()) == TIMELESS
                        || startAt(sortKey(TIMELESS, Long.MIN_VALUE, Long.MIN_VALUE)));
    }

    /** Moves to the entry that equals a row, and returns whether there is one. */
    boolean find(KeyExtractor key, long time, long place, long row) {
        boolean more = first(key, time, time) && isWithin(startAt(sortKey(time, place, Long.MIN_VALUE)));
        for (; more && time(entry()) == time && place(entry()) == place; more = next()) {
            if (Memory.equalWords(row(entry()), row, layout.paddedBytes())) {
                return true;
            }
        }
        return false;
    }

    @Override
    long entry() {
        return only != 0 ? only : tree.entry();
    }

    @Override
    long change() {
        return tree.change();
    }

    @Override
    boolean next() {
        boolean more = only == 0 && tree.step(true);
        if (more && isTimeToSettle()) {
            Memory.copyWords(entry(), sought, SORT_KEY_BYTES);
            context.settle();
            more = startAt(sought);
        }
        return isWithin(more);
    }

    /** Removes the entry, and otherwise does as {@link #next}. */
    boolean removeAndNext() {
        Memory.copyWords(entry(), sought, SORT_KEY_BYTES);
        remove();
        context.settle();
        return isWithin(startAt(sought));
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

    @Override
    void free(long latest) {
        while ((head = keys.pollDue(latest)) != SlotTable.NONE) {
            known = null;
            only = 0;
            long due = keys.timerTime(head);
            context.order().firing(due, keys.origin(head));
            tree.wrap(head);
            boolean remains = tree.start(true);
            if (time(entry()) == due) {
                freed.accept(entry());
                remains = remove() && tree.start(true);
            }
            if (remains) {
                keys.schedule(head, time(entry()));
            }
            context.settle();
        }
    }

    /** By key id: the address of the key's only entry, as most keys of a table have, or why there is none. */
    private static final class OnlyEntries implements KeyIds.Notes {
        static final long UNKNOWN = 0;
        static final long NO_ENTRY = -1;
        static final long SEVERAL = -2;

        long[] byId = {};

        @Override
        public void growTo(int idBound) {
            byId = Arrays.copyOf(byId, idBound);
        }

        @Override
        public void clear() {
            Arrays.fill(byId, UNKNOWN);
        }
    }
}
