package io.millrace.internal.operator.window;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Keyer;
import io.millrace.internal.operator.OpenSlots;
import io.millrace.internal.operator.Site;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;

/**
 * Finds and creates the slots of tumbling windows, one for each key and window end.
 *
 * <p>Most of the work for a new slot would be the table's index. So the newest window may be <em>direct</em>: its slots are found
 * by key id alone, and a key that has none there is known to be new. When a later window needs a key's entry, its slot is
 * <em>displaced</em>. Such slots are listed in the index only if a row comes for an earlier window while they live, and all are if
 * ids can no longer be relied on.
 */
final class WindowSlots {
    private static final long NO_WINDOW = Nanos.BEGINNING;
    private static final int MOST_DISPLACED = 2 * Batch.MAX_ROWS;

    /** {@link #listAll} visits every id. So that this is seldom done, no window is direct until a slot has been made for so many ids. */
    private static final int IDS_PER_LISTED_SLOT = 64;

    /** Keeps the loads that stand in for prefetches. Nothing reads it. */
    long touched;

    private final WindowOperator operator;
    private final Keyer keyer;
    private final SlotTable table;
    private final OpenSlots open;
    private final boolean mayBeDirect;
    private final long[] displaced = new long[MOST_DISPLACED];
    private final long[] displacedEnds = new long[MOST_DISPLACED];
    private final long[] prefetched;

    // Where the first and last words of a value are. For an empty value, both are the word before it.
    private final int firstWord;
    private final int lastWord;

    private int displacedCount;
    private long direct = NO_WINDOW;
    private boolean hasUnlisted;

    /** How many listed slots are yet to be made before a window may be direct again. */
    private int listedSlotsOwed;

    private long keyForm;

    /** No window is direct if the operator looks slots up by itself. */
    WindowSlots(Site site, WindowOperator operator, SlotTable table, int valueBytes, boolean mayBeDirect) {
        prefetched = new long[site.capacity()];
        lastWord = valueBytes - Long.BYTES;
        firstWord = Math.min(0, lastWord);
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

    /** Has a range of the slots that were {@link #known} brought into the cache together, if there are many keys. */
    void prefetchSlots(long[] slots, int from, int to) {
        if (!open.staysInCache()) {
            // Which are known is a matter of chance, so they are gathered without a branch.
            int count = 0;
            for (int i = from; i < to; i++) {
                prefetched[count] = slots[i];
                count += (int) (-slots[i] >>> 63);
            }
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += Memory.getLong(prefetched[i] + firstWord) + Memory.getLong(prefetched[i] + lastWord);
            }
            touched = sum;
        }
    }

    /** Says that {@link #findOrCreate} is about to be asked for some of the keyer's rows. Short loops overlap their cache misses. */
    void prefetch(int[] indexes, long[] ends, int count) {
        int[] rows = keyer.rows();
        if (!open.staysInCache()) {
            keyer.prefetchKeys(indexes, count);
        }
        long firstDirect = direct == NO_WINDOW ? Nanos.END : direct;
        for (int i = 0; i < count; i++) {
            if (ends[i] < firstDirect) {
                keyer.hashAt(rows[indexes[i]]);
            }
        }
        for (int i = 0; i < count; i++) {
            if (ends[i] < firstDirect) {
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
        } else if (end > table.greatestNamespace() && mayBeDirect && listedSlotsOwed == 0) {
            direct = end;
            hasUnlisted = true;
        }
        if (end != direct) {
            slot = findOrCreateListed(end, origin, timer);
            return unlisted == SlotTable.NONE ? open.put(id, end, slot) : slot;
        }
        if (unlisted != SlotTable.NONE) {
            displace(unlisted, open.namespace(id));
        }
        slot = open.putUnlisted(id, end, table.createUnlisted(keyer.key(), end, origin));
        table.schedule(slot, timer);
        return slot;
    }

    private long findOrCreateListed(long end, long origin, long timer) {
        listDisplaced();
        long slot = table.find(keyer.key(), keyer.hash(), end);
        if (slot == SlotTable.NONE) {
            slot = table.create(keyer.key(), keyer.hash(), end, origin);
            table.schedule(slot, timer);
            listedSlotsOwed = Math.max(0, listedSlotsOwed - 1);
        }
        return slot;
    }

    private long liveUnlisted(int id) {
        long slot = open.unlisted(id);
        return slot != SlotTable.NONE && isLive(open.namespace(id)) ? slot : SlotTable.NONE;
    }

    private boolean isLive(long end) {
        return operator.expiry(end) > operator.watermarkSoFar();
    }

    private void displace(long slot, long end) {
        if (displacedCount == MOST_DISPLACED) {
            int kept = 0;
            for (int i = 0; i < displacedCount; i++) {
                displaced[kept] = displaced[i];
                displacedEnds[kept] = displacedEnds[i];
                kept += isLive(displacedEnds[i]) ? 1 : 0;
            }
            displacedCount = kept;
            if (kept > MOST_DISPLACED / 2) {
                listDisplaced();
            }
        }
        displaced[displacedCount] = slot;
        displacedEnds[displacedCount++] = end;
    }

    private void listDisplaced() {
        for (; displacedCount > 0; displacedCount--) {
            if (isLive(displacedEnds[displacedCount - 1])) {
                table.list(displaced[displacedCount - 1]);
            }
        }
    }

    /** Lets lookups find every slot. */
    void listAll() {
        if (hasUnlisted) {
            listDisplaced();
            for (int id = 0; id < open.idBound(); id++) {
                if (liveUnlisted(id) != SlotTable.NONE) {
                    table.list(open.unlisted(id));
                }
                open.forget(id);
            }
            listedSlotsOwed = open.idBound() / IDS_PER_LISTED_SLOT;
        }
        hasUnlisted = false;
        direct = NO_WINDOW;
    }
}
