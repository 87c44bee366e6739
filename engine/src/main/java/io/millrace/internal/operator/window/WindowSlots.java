package io.millrace.internal.operator.window;

import io.millrace.internal.operator.Keyer;
import io.millrace.internal.operator.OpenSlots;
import io.millrace.internal.operator.Site;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;

/**
 * Finds and creates the slots of tumbling windows, one for each key and window end.
 *
 * <p>With many keys, most of the work would be the table's index. So the newest window may be <em>direct</em>: its slots are
 * found by key id alone, and a key that has none there is known to be new. Such a slot is listed in the index only if its key's
 * entry is needed for a later window while it lives, or if ids can no longer be relied on.
 */
final class WindowSlots {
    /** With fewer slots than this, the index is in the caches and costs little. */
    private static final int LEAST_DIRECT_SLOTS = 1024;

    private static final long NO_WINDOW = Nanos.BEGINNING;

    private final WindowOperator operator;
    private final Keyer keyer;
    private final SlotTable table;
    private final OpenSlots open;
    private final boolean mayBeDirect;
    private long direct = NO_WINDOW;
    private boolean hasUnlisted;
    private long keyForm;

    /** No window is direct if the operator looks slots up by itself. */
    WindowSlots(Site site, WindowOperator operator, SlotTable table, boolean mayBeDirect) {
        this.operator = operator;
        this.keyer = operator.keyer();
        this.table = table;
        this.open = site.openSlots(table, this::listAll);
        this.mayBeDirect = mayBeDirect && site.stage().tier() == null;
    }

    /** Comes before a range of the keyer's rows. */
    void prepare(int from, int to) {
        if (keyForm != keyer.form()) {
            keyForm = keyer.form();
            listAll();
        }
        open.followTable();
        open.prefetch(keyer.ids(), keyer.rows(), from, to);
    }

    /** The slot of a window that has not expired, if it is known at once; else {@link SlotTable#NONE}. */
    long known(int id, long end) {
        return open.get(id, end);
    }

    /** Says that {@link #findOrCreate} is about to be asked for some of the keyer's rows. Short loops overlap their cache misses. */
    void prefetch(int[] indexes, long[] ends, int count) {
        int[] rows = keyer.rows();
        keyer.prefetchKeys(indexes, count);
        for (int i = 0; i < count; i++) {
            if (ends[i] != direct) {
                keyer.hashAt(rows[indexes[i]]);
            }
        }
        for (int i = 0; i < count; i++) {
            if (ends[i] != direct) {
                table.prefetch(keyer.hashAt(rows[indexes[i]]), ends[i]);
            }
        }
    }

    /** The slot of the keyer's key in a window that has not expired. A new one gets an origin and a timer. */
    long findOrCreate(long end, long origin, long timer) {
        int id = keyer.id();
        long slot = open.get(id, end);
        if (slot != SlotTable.NONE) {
            return slot;
        }
        long unlisted = liveUnlisted(id);
        if (unlisted != SlotTable.NONE && open.namespace(id) == end) {
            return open.putUnlisted(id, end, table.change(unlisted));
        }
        if (!keyer.hasId()) {
            listAll();
        } else if (mayBeDirect && end > table.greatestNamespace() && table.size() >= LEAST_DIRECT_SLOTS) {
            direct = end;
            hasUnlisted = true;
        }
        if (end == direct) {
            if (unlisted != SlotTable.NONE) {
                table.list(unlisted);
            }
            slot = open.putUnlisted(id, end, table.createUnlisted(keyer.key(), end, origin));
            table.schedule(slot, timer);
            return slot;
        }
        slot = table.find(keyer.key(), keyer.hash(), end);
        if (slot == SlotTable.NONE) {
            slot = table.create(keyer.key(), keyer.hash(), end, origin);
            table.schedule(slot, timer);
        }
        return unlisted == SlotTable.NONE ? open.put(id, end, slot) : slot;
    }

    private long liveUnlisted(int id) {
        long slot = open.unlisted(id);
        return slot != SlotTable.NONE && operator.expiry(open.namespace(id)) > operator.watermarkSoFar()
                ? slot
                : SlotTable.NONE;
    }

    /** Lets lookups find every slot. */
    void listAll() {
        for (int id = 0; hasUnlisted && id < open.idBound(); id++) {
            if (liveUnlisted(id) != SlotTable.NONE) {
                table.list(open.unlisted(id));
            }
            open.forget(id);
        }
        hasUnlisted = false;
        direct = NO_WINDOW;
    }
}
