package io.millrace.internal.operator.keyed;

import io.millrace.internal.state.table.SlotTable;
import java.util.Arrays;

/**
 * Caches, for each {@linkplain KeyIds key id}, the address of its state in one open window. Unlike {@link SlotHints} it reads no
 * slot to check an address. It is asked only about windows that are open, whose state has not been freed, and it trusts an address
 * only in the <em>epoch</em> in which it was given. An epoch ends when state may have moved or been saved.
 */
public final class OpenSlots implements KeyIds.Notes {
    // An entry is two words: | epoch (15 bits) | address (49) | and the namespace.
    private static final int EPOCH_SHIFT = 49;
    private static final long ONE_EPOCH = 1L << EPOCH_SHIFT;
    private static final long ADDRESS_MASK = ONE_EPOCH - 1;

    /** With more ids than this, the entries do not stay in a core's own caches. */
    private static final int CACHED_IDS = 1 << 14;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final SlotTable table;
    private long[] entries = {0, 0};
    private long epoch = ONE_EPOCH;
    private long tableEpoch;

    OpenSlots(SlotTable table) {
        this.table = table;
    }

    /** Called before each strip of rows, since the table may have saved or dropped slots after the last. */
    public void followTable() {
        if (tableEpoch != table.epoch()) {
            tableEpoch = table.epoch();
            nextEpoch();
        }
    }

    /** Notes that state has moved. */
    public void nextEpoch() {
        epoch += ONE_EPOCH;
        if (epoch == 0) {
            // The numbers begin again, and 0 is never current.
            for (int at = 0; at < entries.length; at += 2) {
                entries[at] &= ONE_EPOCH - 1;
            }
            epoch = ONE_EPOCH;
        }
    }

    /** Whether there are so few ids that what is kept by id stays in a core's own caches. */
    public boolean staysInCache() {
        return entries.length <= 2 * CACHED_IDS;
    }

    /** Prefetches the entries of some rows, if there are too many to be there already. */
    public void prefetch(int[] ids, int[] rows, int from, int to) {
        if (!staysInCache()) {
            long sum = 0;
            for (int i = from; i < to; i++) {
                sum += entries[2 * ids[rows[i]]];
            }
            touched = sum;
        }
    }

    /** The address that was given for this key and namespace in this epoch, or {@link SlotTable#NONE}. */
    public long get(int id, long namespace) {
        long word = entries[2 * id];
        return entries[2 * id + 1] == namespace && (word ^ epoch) >>> EPOCH_SHIFT == 0
                ? word & ADDRESS_MASK
                : SlotTable.NONE;
    }

    /** Puts what {@link #get} gives for each of a range of rows at its index, up to the first that has none, whose index it returns. */
    public int getWhileKnown(int[] ids, int[] rows, int from, int to, long namespace, long[] addresses) {
        long[] all = entries;
        long current = epoch;
        for (int i = from; i < to; i++) {
            int at = 2 * ids[rows[i]];
            // In this epoch, only the address is left.
            long word = all[at] ^ current;
            if (all[at + 1] != namespace || word >>> EPOCH_SHIFT != 0 || word == 0) {
                return i;
            }
            addresses[i] = word;
        }
        return to;
    }

    /**
     * For a range of rows, without a branch: puts what {@link #get} gives at each one's index, or none if its time is not from a
     * start up to an end. It lists the indexes of those with none, and returns how many.
     */
    public int getAll(
            KeyExtractor extractor,
            long[] times,
            int from,
            int to,
            long start,
            long end,
            long[] addresses,
            int[] missed) {
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        long last = end - 1;
        int misses = 0;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            long time = times[row];
            long address = getWithoutBranch(ids[row], start) & ~(((time - start) | (last - time)) >> 63);
            addresses[i] = address;
            missed[misses] = i;
            misses += (int) ((address - 1) >>> 63);
        }
        return misses;
    }

    /** As {@link #get}, for a caller that cannot guess the answer. */
    public long getWithoutBranch(int id, long namespace) {
        long word = entries[2 * id];
        long differences = (entries[2 * id + 1] ^ namespace) | (word ^ epoch) >>> EPOCH_SHIFT;
        return word & ADDRESS_MASK & ~((differences | -differences) >> 63);
    }

    /** Remembers the address of state that counts as changed, and returns it. */
    public long put(int id, long namespace, long address) {
        if (id != KeyIds.NONE) {
            entries[2 * id] = epoch | address;
            entries[2 * id + 1] = namespace;
        }
        return address;
    }

    public void forget(int id) {
        entries[2 * id] = 0;
    }

    @Override
    public void clear() {
        nextEpoch();
    }

    @Override
    public void growTo(int idBound) {
        entries = Arrays.copyOf(entries, 2 * idBound);
    }
}
