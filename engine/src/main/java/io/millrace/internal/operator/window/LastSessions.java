package io.millrace.internal.operator.window;

import io.millrace.internal.number.Words;
import io.millrace.internal.operator.KeyIds;
import io.millrace.internal.operator.Keyer;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;

/**
 * For each {@linkplain KeyIds key id}, the slot and the bounds of its last session in time. Most rows fall in that, and this finds
 * out without waiting for the slot to be read. A session that a row on time falls in is open, and so has not been freed.
 */
final class LastSessions implements KeyIds.Notes {
    // An entry is a slot, its start, its end, and the epoch in which the slot was given.
    private static final int WORDS = 4;

    private final SlotTable table;
    private long[] entries = new long[WORDS];
    private long epoch = 1;
    private long tableEpoch;
    private long keyForm;

    LastSessions(SlotTable table) {
        this.table = table;
    }

    /** Comes before it is asked anything. A key with ids of two forms could be left with a session that is no longer its last. */
    void prepare(Keyer keyer) {
        if (tableEpoch != table.epoch() || keyForm != keyer.form()) {
            tableEpoch = table.epoch();
            keyForm = keyer.form();
            clear();
        }
    }

    /**
     * Takes the keyer's rows from an index on, for as long as each falls in its key's last session, and returns the index after them.
     * It makes each session last for a gap after the row, and puts its slot and its end at the row's index.
     */
    int extendAll(Keyer keyer, long[] times, long gap, int from, int to, long[] slots, long[] ends) {
        int[] rows = keyer.rows();
        int[] ids = keyer.ids();
        int i = from;
        for (; i < to; i++) {
            int at = ids[rows[i]] * WORDS;
            long time = times[rows[i]];
            long end = entries[at + 2];
            if (time < entries[at + 1] || time >= end || entries[at + 3] != epoch) {
                break;
            }
            long until = Nanos.plus(time, gap);
            // Disorder makes it a matter of chance which is later.
            end = Words.choose(Words.lessMask(end, until), until, end);
            entries[at + 2] = end;
            ends[i] = end;
            slots[i] = entries[at];
        }
        return i;
    }

    /** Takes the last session of the keyer's key, whose slot counts as changed. */
    void put(Keyer keyer, long slot, long start, long end) {
        if (keyer.hasId()) {
            int at = keyer.id() * WORDS;
            entries[at] = slot;
            entries[at + 1] = start;
            entries[at + 2] = end;
            entries[at + 3] = epoch;
        }
    }

    @Override
    public void clear() {
        epoch++;
    }

    @Override
    public void growTo(int idBound) {
        entries = Arrays.copyOf(entries, idBound * WORDS);
    }
}
