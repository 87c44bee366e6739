package io.millrace.internal.operator.window;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.KeyIds;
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

    /** Fewer slots than this are quicker to find one by one. */
    private static final int LEAST_TOGETHER = 3;

    /** Keeps the loads that stand in for prefetches. Nothing reads it. */
    long touched;

    private final WindowOperator operator;
    private final Keyer keyer;
    private final SlotTable table;
    private final OpenSlots open;
    private final boolean mayBeDirect;
    private final long[] displaced = new long[MOST_DISPLACED];
    private final long[] displacedEnds = new long[MOST_DISPLACED];
    // For a strip of rows: the indexes of those whose slots were not known, and what it takes to create some together.
    private final int[] missed;
    private final int[] created;
    private final int[] positions;
    private final long[] origins;
    private final long[] addresses;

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
        missed = new int[site.stripRows()];
        created = new int[missed.length];
        positions = new int[missed.length];
        origins = new long[missed.length];
        addresses = new long[missed.length];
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

    /**
     * Takes the keyer's rows from an index on, for as long as they are in one window that has not closed, and returns the index after
     * them. It puts each row's slot at its index. The first row counts as in the window.
     */
    int findAll(long[] times, int from, int to, long start, long end, long[] slots) {
        int[] rows = keyer.rows();
        int[] ids = keyer.ids();
        int until = from + 1;
        while (until < to && times[rows[until]] >= start && times[rows[until]] < end) {
            until++;
        }
        int i = open.getWhileKnown(ids, rows, from, until, end, slots);
        int misses = 0;
        for (; i < until; i++) {
            int row = rows[i];
            // Once one key is new, it is a matter of chance which others are.
            long slot = open.getWithoutBranch(ids[row], end);
            slots[i] = slot;
            missed[misses] = i;
            misses += (int) ((slot - 1) >>> 63);
        }
        if (!open.staysInCache()) {
            prefetchSlots(slots, from, i);
        }
        if (misses > 0) {
            findMissed(misses, end, slots);
        }
        return i;
    }

    /** Has a range of slots, of which some are none, brought into the cache together. */
    private void prefetchSlots(long[] slots, int from, int to) {
        int count = 0;
        for (int i = from; i < to; i++) {
            addresses[count] = slots[i];
            count += (int) (-slots[i] >>> 63);
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Memory.getLong(addresses[i] + firstWord) + Memory.getLong(addresses[i] + lastWord);
        }
        touched = sum;
    }

    private void findMissed(int misses, long end, long[] slots) {
        int[] rows = keyer.rows();
        keyer.turnTo(rows[missed[0]]);
        int left = misses;
        if (misses >= LEAST_TOGETHER) {
            if (keyer.hasId() && isDirect(end)) {
                left = createNew(misses, end, slots);
            } else {
                prefetchIndex(misses, end);
            }
        }
        for (int i = 0; i < left; i++) {
            int row = rows[missed[i]];
            keyer.turnTo(row);
            slots[missed[i]] = findOrCreate(end, keyer.originAt(row), end);
        }
    }

    /** Short loops overlap their cache misses. */
    private void prefetchIndex(int misses, long end) {
        for (int i = 0; i < misses; i++) {
            positions[i] = keyer.rows()[missed[i]];
        }
        keyer.keysAt(positions, misses, addresses);
        for (int i = 0; i < misses; i++) {
            keyer.hashAt(positions[i]);
        }
        for (int i = 0; i < misses; i++) {
            table.prefetch(keyer.hashAt(positions[i]), end);
        }
    }

    /** Creates the slots of the missed rows whose keys are new to the direct window. It keeps the others, and returns how many. */
    private int createNew(int misses, long end, long[] slots) {
        int[] rows = keyer.rows();
        int[] ids = keyer.ids();
        makeRoomToDisplace(misses);
        int count = 0;
        int left = 0;
        for (int i = 0; i < misses; i++) {
            int index = missed[i];
            int id = ids[rows[index]];
            if (id == KeyIds.NONE || open.namespace(id) == end) {
                missed[left++] = index;
            } else {
                displace(id);
                open.put(id, end, SlotTable.NONE);
                created[count] = index;
                positions[count] = rows[index];
                origins[count++] = keyer.originAt(rows[index]);
            }
        }
        keyer.keysAt(positions, count, addresses);
        table.createAllUnlisted(addresses, origins, count, end, end, addresses);
        for (int i = 0; i < count; i++) {
            slots[created[i]] = open.putUnlisted(ids[positions[i]], end, addresses[i]);
        }
        return left;
    }

    /** Whether a window is the direct one, which a new one becomes if it may. */
    private boolean isDirect(long end) {
        if (end > table.greatestNamespace() && mayBeDirect && listedSlotsOwed == 0) {
            direct = end;
            hasUnlisted = true;
        }
        return end == direct;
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
        }
        if (!keyer.hasId() || !isDirect(end)) {
            slot = findOrCreateListed(end, origin, timer);
            return unlisted == SlotTable.NONE ? open.put(id, end, slot) : slot;
        }
        makeRoomToDisplace(1);
        displace(id);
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

    private void makeRoomToDisplace(int more) {
        if (displacedCount + more > MOST_DISPLACED) {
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
    }

    /** Notes the unlisted slot of a key whose entry is about to go to a later window, if it has one that lives. */
    private void displace(int id) {
        long slot = open.unlisted(id);
        displaced[displacedCount] = slot;
        displacedEnds[displacedCount] = open.namespace(id);
        displacedCount += isLive(open.namespace(id)) ? (int) (-slot >>> 63) : 0;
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
