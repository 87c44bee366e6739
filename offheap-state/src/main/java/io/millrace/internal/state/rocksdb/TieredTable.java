package io.millrace.internal.state.rocksdb;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.SlotHeader;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.LongConsumer;

/**
 * A {@link SlotTable} in RocksDB, behind a write-back cache. The cache grows while the operator may hold slots, and is
 * emptied, if it has passed its share, when its {@link CacheGroup} says that it may be. One thread uses it.
 */
final class TieredTable implements SlotTable {
    private final RocksTier tier;
    private final String name;
    private final TableSummary summary;
    private final BitSet groups;
    private final CacheGroup siblings;
    private final RocksSession session;
    private final SlotCache cache;
    private final OffHeapTable slots;
    private final StoredTimers storedTimers;
    private final LongConsumer evictor = this::evictUnlessKept;

    /** The slots last handed out, in a ring. */
    private final long[] recent = new long[RECENT_SLOTS];
    /** Sorted, during an eviction. */
    private final long[] kept = new long[RECENT_SLOTS + 1];

    /** How many times the cache has been written. */
    private long writes;

    private long handedOut;
    private long handedOutAtEviction;
    private long lastPolled;
    private int keptCount;
    /** The checkpoint that must be cut before the next write, or a negative number for none. */
    private int awaitedCut = -1;

    /** No timer, cached or stored, is earlier than this. */
    private long earliestTime = Long.MIN_VALUE;

    TieredTable(
            RocksTier tier, String name, TableSummary summary, BitSet groups, MemoryAccount account, CacheGroup group) {
        this.tier = tier;
        this.name = name;
        this.summary = summary;
        this.groups = groups;
        siblings = group;
        TierFormat format = new TierFormat(summary.number, summary.shape);
        session = tier.session(format.mostKeyBytes());
        try {
            cache = new SlotCache(summary.shape, account, format, session);
        } catch (RuntimeException | Error e) {
            session.close();
            throw e;
        }
        slots = cache.slots();
        storedTimers = new StoredTimers(cache, format, session, summary.shape.keyBytes(), groups);
    }

    @Override
    public void prefetch(long keyHash, long namespace) {
        slots.prefetch(keyHash, namespace);
    }

    @Override
    public long peek(long key, long keyHash, long namespace) {
        long cached = slots.peek(key, keyHash, namespace);
        if (cached != NONE) {
            return ifAlive(cached);
        }
        if (isAllCached() || namespace < leastNamespace() || namespace > greatestNamespace()) {
            return NONE;
        }
        long loaded = cache.load(key, keyHash, namespace);
        return loaded == NONE ? NONE : handOut(loaded);
    }

    @Override
    public long find(long key, long keyHash, long namespace) {
        long slot = peek(key, keyHash, namespace);
        return slot == NONE ? NONE : slots.change(slot);
    }

    @Override
    public long create(long key, long keyHash, long namespace, long origin) {
        // Taking the place of a dead slot writes the removal of its timer.
        if (awaitedCut >= 0 && slots.size() > cache.liveSlots() && slots.peek(key, keyHash, namespace) != NONE) {
            awaitCut();
        }
        long slot = cache.create(key, keyHash, namespace, origin);
        summary.created(KeyHash.group(keyHash), namespace);
        return handOut(slot);
    }

    @Override
    public long createUnlisted(long key, long namespace, long origin) {
        return create(key, KeyHash.of(key, summary.shape.keyBytes()), namespace, origin);
    }

    @Override
    public long recall(long formerSlot, long origin, long namespace) {
        return ifAlive(slots.recall(formerSlot, origin, namespace));
    }

    @Override
    public int reference(long slot) {
        return slots.reference(slot);
    }

    @Override
    public long follow(int reference, long origin, long namespace) {
        return ifAlive(slots.follow(reference, origin, namespace));
    }

    private long ifAlive(long cached) {
        return cached == NONE || cache.isDead(cached) ? NONE : handOut(cached);
    }

    @Override
    public void list(long slot) {}

    @Override
    public long epoch() {
        return writes;
    }

    @Override
    public long change(long slot) {
        return slots.change(slot);
    }

    @Override
    public void postpone(long slot, long time) {
        slots.postpone(slot, time);
    }

    @Override
    public long earliestTimer() {
        return earliestTime;
    }

    @Override
    public void remove(long slot) {
        if (!SlotHeader.isLive(slots.header(slot)) || cache.isDead(slot)) {
            throw new IllegalStateException("A slot of '" + name + "' was removed twice");
        }
        summary.removed(cache.group(slot));
        cache.remove(slot);
    }

    @Override
    public long key(long slot) {
        return slots.key(slot);
    }

    @Override
    public long namespace(long slot) {
        return slots.namespace(slot);
    }

    @Override
    public long origin(long slot) {
        return slots.origin(slot);
    }

    @Override
    public void schedule(long slot, long time) {
        slots.schedule(slot, time);
        earliestTime = Math.min(earliestTime, time);
    }

    @Override
    public void cancel(long slot) {
        slots.cancel(slot);
    }

    @Override
    public long timerTime(long slot) {
        return slots.timerTime(slot);
    }

    @Override
    public long pollDue(long now) {
        return now < earliestTime ? NONE : poll(now);
    }

    private long poll(long now) {
        siblings.settleForTimerOf(this);
        if (isAllCached()) {
            storedTimers.clear();
        }
        while (storedTimers.mayPrecede(slots.timers().firstDue(now), now)) {
            storedTimers.advance(now, tier.share());
        }
        lastPolled = slots.pollDue(now);
        if (lastPolled == NONE) {
            earliestTime = Math.min(slots.timers().earliestTime(), storedTimers.earliestTime());
            return NONE;
        }
        return handOut(lastPolled);
    }

    @Override
    public Blobs blobs() {
        return slots.blobs();
    }

    @Override
    public long leastNamespace() {
        return summary.leastNamespace();
    }

    @Override
    public long greatestNamespace() {
        return summary.greatestNamespace();
    }

    @Override
    public long size() {
        return summary.slots();
    }

    @Override
    public void close() {
        cache.close();
        session.close();
    }

    /** Empties a full cache of all but the last slot used, so that one large slot is not read again for each row. */
    void settle() {
        if (isFull() && slots.size() > 1) {
            kept[0] = recent[(int) ((handedOut - 1) & (RECENT_SLOTS - 1))];
            evictAllBut(1);
        }
    }

    /** Empties a full cache of all but the slots that the operator may still hold. */
    void settleAroundRecent() {
        if (isFull() && handedOut - handedOutAtEviction > RECENT_SLOTS) {
            System.arraycopy(recent, 0, kept, 0, RECENT_SLOTS);
            kept[RECENT_SLOTS] = lastPolled;
            evictAllBut(kept.length);
        }
    }

    void save() {
        awaitCut();
        slots.forEachSlot(slot -> {
            cache.write(slot);
            if (cache.isDead(slot)) {
                cache.drop(slot);
            }
        });
        session.commit();
        writes++;
        awaitedCut = tier.saved(name, summary, groups);
    }

    private boolean isAllCached() {
        return cache.liveSlots() == summary.slots();
    }

    private boolean isFull() {
        CacheLimits share = tier.share();
        return slots.size() > share.slots() || cache.bytes() > share.bytes();
    }

    private long handOut(long slot) {
        recent[(int) (handedOut++ & (RECENT_SLOTS - 1))] = slot;
        return slot;
    }

    private void evictAllBut(int count) {
        awaitCut();
        keptCount = count;
        Arrays.sort(kept, 0, count);
        slots.forEachSlot(evictor);
        session.commit();
        writes++;
        slots.blobs().trim();
        handedOutAtEviction = handedOut;
    }

    private void evictUnlessKept(long slot) {
        if (cache.isDead(slot) || Arrays.binarySearch(kept, 0, keptCount, slot) < 0) {
            cache.write(slot);
            storedTimers.evicted(slots.header(slot));
            cache.drop(slot);
        }
    }

    private void awaitCut() {
        if (awaitedCut >= 0) {
            tier.awaitCut(awaitedCut);
            awaitedCut = -1;
        }
    }
}
