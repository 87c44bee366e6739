package io.millrace.internal.state.rocksdb;

import io.millrace.internal.state.memory.SlotHeader;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.state.timer.TimerOrder;
import java.util.BitSet;

/**
 * Finds the timers of slots that are in RocksDB and not in the cache. None precedes the <em>frontier</em>, so a cached timer that
 * does is the first of all. Otherwise the slots of the next timers are read into the cache, and the frontier moves past them.
 *
 * <p>A scan starts at the frontier, so it does not cross the tombstones of timers that have fired. It ends at a horizon
 * that doubles while it finds too little, so it does not wander far ahead through those of cancelled ones.
 */
final class StoredTimers {
    private static final int BATCH_SLOTS = 1024;
    private static final long FIRST_HORIZON = 1 << 20;

    private final SlotCache cache;
    private final TierFormat format;
    private final RocksSession session;
    private final int keyBytes;
    private final BitSet groups;
    private final RocksSession.Visitor loader = this::load;

    private boolean any = true;
    private long time = Long.MIN_VALUE;
    private long origin = Long.MIN_VALUE;
    private long namespace = Long.MIN_VALUE;
    private long horizon = FIRST_HORIZON;

    private long slotsLeft;
    private long mostBytes;

    /** {@code groups} are this worker's key groups. The timers of all workers lie in one order. */
    StoredTimers(SlotCache cache, TierFormat format, RocksSession session, int keyBytes, BitSet groups) {
        this.cache = cache;
        this.format = format;
        this.session = session;
        this.keyBytes = keyBytes;
        this.groups = groups;
    }

    /** No stored timer is earlier than this. */
    long earliestTime() {
        return any ? time : Long.MAX_VALUE;
    }

    /** Returns whether a stored timer may be due, and come before that of a cached slot's header, which is 0 for none. */
    boolean mayPrecede(long header, long now) {
        return any && time <= now && (header == 0 || !precedesFrontier(header));
    }

    /** Notes that every slot is in the cache. */
    void clear() {
        any = false;
    }

    /** Notes that a slot is leaving the cache. */
    void evicted(long header) {
        if (SlotHeader.hasTimer(header) && (!any || precedesFrontier(header))) {
            moveFrontier(SlotHeader.time(header), SlotHeader.origin(header), SlotHeader.namespace(header));
            horizon = FIRST_HORIZON;
        }
    }

    /** Moves the frontier past one timer at least, or past now, and fills no more than a quarter of the cache. */
    void advance(long now, CacheLimits share) {
        slotsLeft = Math.max(1, Math.min(BATCH_SLOTS, share.slots() / 4));
        mostBytes = cache.bytes() + share.bytes() / 4;
        long last = now > Long.MAX_VALUE - horizon ? Long.MAX_VALUE : now + horizon;
        format.timersFrom(session, time, origin, namespace);
        if (!session.scan(format.timersAfter(last), loader)) {
            return;
        }
        if (last == Long.MAX_VALUE) {
            clear();
        } else {
            moveFrontier(last + 1, Long.MIN_VALUE, Long.MIN_VALUE);
            horizon = Math.min(horizon, Long.MAX_VALUE / 2) * 2;
        }
    }

    private boolean load(long timer) {
        long key = TierFormat.keyOfTimer(timer);
        long keyHash = KeyHash.of(key, keyBytes);
        long slotNamespace = TierFormat.namespaceOfTimer(timer);
        // A cached slot knows its own timer better.
        if (!groups.get(KeyHash.group(keyHash)) || cache.slots().peek(key, keyHash, slotNamespace) != SlotTable.NONE) {
            return true;
        }
        if (slotsLeft == 0 || cache.bytes() > mostBytes) {
            moveFrontier(TierFormat.timeOfTimer(timer), TierFormat.originOfTimer(timer), slotNamespace);
            return false;
        }
        if (cache.load(key, keyHash, slotNamespace) == SlotTable.NONE) {
            throw new IllegalStateException("RocksDB holds a timer without its slot");
        }
        slotsLeft--;
        return true;
    }

    private boolean precedesFrontier(long header) {
        return TimerOrder.precedes(
                SlotHeader.time(header),
                SlotHeader.origin(header),
                SlotHeader.namespace(header),
                time,
                origin,
                namespace);
    }

    private void moveFrontier(long toTime, long toOrigin, long toNamespace) {
        any = true;
        time = toTime;
        origin = toOrigin;
        namespace = toNamespace;
    }
}
