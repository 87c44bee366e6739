package io.millrace.internal.state;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.rocksdb.TierUnderTest;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * Does each operation to a real table and then to plain collections, and checks that they agree. An operation that the
 * budget refuses never reaches the model.
 */
public final class ModelledTable implements AutoCloseable {
    private static final int BLOB_OFFSET = 8;
    private static final int ROWS_BETWEEN_CHECKPOINTS = 1500;

    public record Name(long key, long namespace) {}

    private static final class Entry {
        Name name;
        long slot;
        long origin;
        long value;
        long time;
        byte[] blob = new byte[0];
    }

    private final Map<Name, Entry> entries = new HashMap<>();
    private final TreeSet<Entry> timers = new TreeSet<>(Comparator.<Entry>comparingLong(e -> e.time)
            .thenComparingLong(e -> e.origin)
            .thenComparingLong(e -> e.name.namespace()));
    /** Null for a table in memory, whose slots never move. */
    private final TierUnderTest tier;

    private SlotTable table;
    private long rows;

    /** The address that each name last had in this table, which may by now be free or another name's. */
    private final Map<Name, Long> formerSlots = new HashMap<>();

    private final NativeBuffer key;
    private final int keyBytes;
    private final LongUnaryOperator weakenHash;

    public ModelledTable(int keyBytes, MemoryAccount account, LongUnaryOperator weakenHash) {
        this.keyBytes = keyBytes;
        this.weakenHash = weakenHash;
        tier = null;
        table = new OffHeapTable(shape(keyBytes), account);
        key = new NativeBuffer(MemoryBudget.unlimited().account("key"), keyBytes);
    }

    /** On RocksDB. Each {@link #put} is a new row, before which there may be an eviction, a checkpoint or a restore. */
    public ModelledTable(int keyBytes, Path directory, long cacheSlots) {
        this.keyBytes = keyBytes;
        weakenHash = LongUnaryOperator.identity();
        tier = new TierUnderTest(directory, shape(keyBytes), cacheSlots);
        table = tier.table("model");
        key = new NativeBuffer(MemoryBudget.unlimited().account("key"), keyBytes);
    }

    private static SlotShape shape(int keyBytes) {
        return new SlotShape(keyBytes, 16, List.of(BLOB_OFFSET));
    }

    private void beginRow() {
        tier.endRow();
        if (++rows % (2 * ROWS_BETWEEN_CHECKPOINTS) == 0) {
            tier.restart();
            formerSlots.clear();
            table = tier.table("model");
        } else if (rows % ROWS_BETWEEN_CHECKPOINTS == 0) {
            tier.checkpoint();
        }
    }

    /** Checks that the table gave the slot of this entry, which is null for none. */
    private void assertIsSlotOf(Entry entry, long slot) {
        if (tier != null && entry != null) {
            assertNotEquals(SlotTable.NONE, slot);
            assertEquals(entry.origin, table.origin(slot));
            assertEquals(entry.name.namespace(), table.namespace(slot));
            entry.slot = slot;
        }
        assertEquals(entry == null ? SlotTable.NONE : entry.slot, slot);
    }

    /** Finds or creates a slot, and gives it a new value. */
    public void put(Name name, long value) {
        if (tier != null) {
            beginRow();
        }
        long hash = load(name);
        table.prefetch(hash, name.namespace());
        Entry entry = entries.get(name);
        long origin = originOf(name);
        Long former = formerSlots.get(name);
        long recalled = former == null ? SlotTable.NONE : table.recall(former, origin, name.namespace());
        boolean mustLookUp = recalled == SlotTable.NONE && (tier != null || entry == null);
        assertIsSlotOf(entry, mustLookUp ? table.find(key.address(), hash, name.namespace()) : table.change(recalled));
        if (entry == null) {
            entry = new Entry();
            entry.name = name;
            entry.origin = origin;
            entry.slot = table.create(key.address(), hash, name.namespace(), entry.origin);
            entries.put(name, entry);
        }
        check(name);
        formerSlots.put(name, entry.slot);
        entry.value = value;
        Memory.putLong(entry.slot, value);
    }

    /** One key's slots share an origin, so that the namespace breaks ties. Its sign varies. */
    private static long originOf(Name name) {
        return name.key() % 5 == 0 ? -name.key() : name.key();
    }

    /** Creates together, with timers for one time, those of a range of keys that a namespace lacks. It needs the real hashes. */
    public void createAll(long firstKey, long keys, long namespace, long time) {
        List<Name> names = LongStream.range(firstKey, firstKey + keys)
                .mapToObj(number -> new Name(number, namespace))
                .filter(name -> !holds(name))
                .toList();
        long[] origins = names.stream().mapToLong(ModelledTable::originOf).toArray();
        long[] slots = new long[names.size()];
        Arrays.setAll(slots, i -> {
            load(names.get(i));
            return table.createUnlisted(key.address(), namespace, origins[i]);
        });
        table.scheduleAll(slots, slots.length, time);
        for (int i = 0; i < slots.length; i++) {
            Entry entry = new Entry();
            entry.name = names.get(i);
            entry.origin = origins[i];
            entry.slot = slots[i];
            entry.time = time;
            table.list(entry.slot);
            entries.put(entry.name, entry);
            timers.add(entry);
            formerSlots.put(entry.name, entry.slot);
        }
        names.forEach(this::check);
    }

    public void removeAll(List<Name> names) {
        List<Entry> removed = names.stream().map(entries::remove).toList();
        table.removeAll(removed.stream().mapToLong(entry -> entry.slot).toArray(), 0, removed.size());
        removed.forEach(timers::remove);
        names.forEach(this::check);
    }

    public boolean holds(Name name) {
        return entries.containsKey(name);
    }

    public void remove(Name name) {
        Entry entry = entries.remove(name);
        table.remove(entry.slot);
        timers.remove(entry);
        check(name);
    }

    public void schedule(Name name, long time) {
        Entry entry = entries.get(name);
        if (timers.contains(entry) && time >= entry.time && time % 2 == 0) {
            table.postpone(entry.slot, time);
        } else {
            table.schedule(entry.slot, time);
        }
        timers.remove(entry);
        entry.time = time;
        timers.add(entry);
    }

    public void cancel(Name name) {
        Entry entry = entries.get(name);
        table.cancel(entry.slot);
        timers.remove(entry);
    }

    /** Returns the name of the slot that fired, or null. */
    public Name poll(long now) {
        assertTrue(timers.isEmpty() || table.earliestTimer() <= timers.first().time);
        long slot = table.pollDue(now);
        Entry due = timers.isEmpty() || timers.first().time > now ? null : timers.pollFirst();
        assertIsSlotOf(due, slot);
        return due == null ? null : due.name;
    }

    /** Fires up to so many timers at once, and returns the names of their slots. */
    public List<Name> poll(long now, int most) {
        long[] slots = new long[most];
        int count = table.pollDue(now, slots);
        assertEquals(timers.isEmpty() || timers.first().time > now, count == 0);
        List<Name> names = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Entry due = timers.pollFirst();
            assertTrue(due.time <= now);
            assertEquals(table.timerTime(slots[0]), due.time);
            assertIsSlotOf(due, slots[i]);
            names.add(due.name);
        }
        return names;
    }

    public void resizeBlob(Name name, int bytes, Random random) {
        Entry entry = entries.get(name);
        long address = table.blobs().resize(entry.slot + BLOB_OFFSET, bytes);
        assertEquals(table.blobs().address(entry.slot + BLOB_OFFSET), address);
        assertEquals(0, address % Long.BYTES);
        entry.blob = Arrays.copyOf(entry.blob, bytes);
        check(name);
        random.nextBytes(entry.blob);
        Memory.copy(entry.blob, 0, address, bytes);
    }

    public void check(Name name) {
        assertEquals(entries.size(), table.size());
        long slot = table.peek(key.address(), load(name), name.namespace());
        Entry entry = entries.get(name);
        assertIsSlotOf(entry, slot);
        if (entry != null) {
            assertEquals(entry.value, Memory.getLong(slot));
            assertEquals(name.namespace(), table.namespace(slot));
            assertEquals(entry.origin, table.origin(slot));
            assertEquals(entry.time, table.timerTime(slot));
            assertArrayEquals(read(key.address(), keyBytes), read(table.key(slot), keyBytes));
            Blobs blobs = table.blobs();
            assertArrayEquals(entry.blob, read(blobs.address(slot + BLOB_OFFSET), blobs.length(slot + BLOB_OFFSET)));
        }
    }

    /** Checks every slot, and removes them all. */
    public void checkAndEmpty() {
        List<Name> names = new ArrayList<>(entries.keySet());
        names.forEach(this::check);
        names.forEach(this::remove);
        assertEquals(SlotTable.NONE, table.pollDue(Long.MAX_VALUE));
    }

    /** Writes a key that is zero but for one word, so that each word is at times the only one that differs. */
    private long load(Name name) {
        Memory.zeroWords(key.address(), keyBytes);
        if (keyBytes > 0) {
            Memory.putLong(key.address() + name.key() % (keyBytes / Long.BYTES) * Long.BYTES, name.key());
        }
        return weakenHash.applyAsLong(KeyHash.of(key.address(), keyBytes));
    }

    private static byte[] read(long address, int bytes) {
        byte[] copy = new byte[bytes];
        Memory.copy(address, copy, 0, bytes);
        return copy;
    }

    @Override
    public void close() {
        if (tier == null) {
            table.close();
        } else {
            tier.close();
        }
        key.close();
    }
}
