package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Blobs;

/**
 * The table in which an operator keeps its state: fixed-width slots, found by key and namespace, each with at most one timer. A
 * <em>namespace</em> is a number that tells a key's slots apart, such as a window's end.
 *
 * <p>A <em>slot</em> is the address of its value, which starts as zeroes. It is valid until the slot is removed, the
 * operator returns from the current rows, or {@link #pollDue} is called on the same table, so no state may hold one. Keys are passed as the address of {@link
 * SlotShape#keyBytes()} bytes, with their {@link KeyHash}.
 *
 * <p>Timers fire in the order of (time, origin, namespace). The <em>origin</em> is given when a slot is created; the
 * caller sees to it that slots of different keys never share one, so the order is total and owes nothing to the
 * table's layout.
 *
 * <p>One thread uses a table. Nothing here allocates on the heap, other than to track a new page.
 */
public interface SlotTable extends AutoCloseable {
    /** Stands for "no slot". */
    long NONE = 0;

    /**
     * Across a {@link #pollDue} on another of its tables, an operator may hold this many of the slots that it last got
     * from this one, and the one last polled. That lets a watermark visit more slots than fit in memory.
     */
    int RECENT_SLOTS = 64;

    /**
     * Hints that a slot will soon be looked up, and has no visible effect. Hints for a run of rows, given in one tight
     * loop, overlap their cache misses.
     */
    void prefetch(long keyHash, long namespace);

    /** Reads a few slots to keep them in the processor's caches. It takes nanoseconds, and has no visible effect. */
    default void keepWarm() {}

    /** Returns the slot for reading only, or {@link #NONE}. */
    long peek(long key, long keyHash, long namespace);

    /** Returns the slot, counted as changed, or {@link #NONE}. */
    long find(long key, long keyHash, long namespace);

    /**
     * Adds a slot that the table does not hold yet.
     *
     * @throws BudgetExceededException if there is no room, in which case the table is as it was
     */
    long create(long key, long keyHash, long namespace, long origin);

    /**
     * As {@link #create}, for a slot that will be reached only through its timer or its {@linkplain #reference reference}.
     * Lookups need find it only once {@link #follow} no longer does.
     */
    long createUnlisted(long key, long namespace, long origin);

    /**
     * Returns, for reading only, an address that this table once gave, if it is still the slot of this origin and namespace;
     * else {@link #NONE}, which does not mean that there is no such slot. It is much quicker than a lookup.
     */
    long recall(long formerSlot, long origin, long namespace);

    /** A number for a slot that, unlike its address, state may hold. */
    int reference(long slot);

    /** As {@link #recall}, by a reference. Any number is harmless, such as one that an earlier run stored. */
    long follow(int reference, long origin, long namespace);

    /**
     * Says that a stale reference has been replaced in a slot that may not count as changed. That is the only such write allowed, since
     * a snapshot may hold either number.
     */
    default void referenceMended() {}

    /** Lets lookups find a slot that was created unlisted. */
    void list(long slot);

    /** A number that changes whenever slots may have moved, or have ceased to count as changed. */
    long epoch();

    /**
     * Counts a slot as changed, and returns it. That must come before any write to the slot or its blobs, also if the slot is then
     * removed, since a checkpoint may still have to save it as it is.
     */
    long change(long slot);

    /** Removes a slot with its timer and its blobs. */
    void remove(long slot);

    /** Removes a range of slots. It is quickest for those that were created together. */
    default void removeAll(long[] slots, int from, int to) {
        for (int i = from; i < to; i++) {
            remove(slots[i]);
        }
    }

    /** The address of a slot's key, which is valid as long as the slot is. */
    long key(long slot);

    long namespace(long slot);

    long origin(long slot);

    /** Sets a slot's timer to any time, in place of the one it had. */
    void schedule(long slot, long time);

    /** As {@link #schedule} for the first n slots, which are changed and have no timers. It is quickest in the order of origins. */
    default void scheduleAll(long[] slots, int count, long time) {
        for (int i = 0; i < count; i++) {
            schedule(slots[i], time);
        }
    }

    /** As {@link #schedule}, and quicker, for a changed slot whose timer is set and is no later than this. */
    void postpone(long slot, long time);

    /** A time that no timer is before. */
    long earliestTimer();

    /** Clears a slot's timer, if it has one. */
    void cancel(long slot);

    /** The time that a slot's timer was last set to, also once it has fired. */
    long timerTime(long slot);

    /**
     * Clears the first timer, if its time is at or before {@code now}, and returns its slot, counted as changed; else
     * returns {@link #NONE}, at the cost of one comparison.
     */
    long pollDue(long now);

    /**
     * As {@link #pollDue(long)} for several timers of one time, which it puts in an array in order, and returns how many. That may
     * be fewer than are due and fit, but is 0 only if none is due. Until the caller has dealt with them all, it sets only later timers.
     */
    default int pollDue(long now, long[] slots) {
        slots[0] = pollDue(now);
        return slots[0] == NONE ? 0 : 1;
    }

    /** Where the values of this table keep their parts of variable length. */
    Blobs blobs();

    /** A bound that no slot's namespace is below. It need not rise when slots are removed. */
    long leastNamespace();

    /** A bound that no slot's namespace is above. It need not fall when slots are removed. */
    long greatestNamespace();

    /** The number of slots. */
    long size();

    /** Frees all of the table's memory. */
    @Override
    void close();
}
