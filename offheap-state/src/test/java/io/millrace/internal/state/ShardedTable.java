package io.millrace.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One table spread over workers, beside a map of what it should hold. The map outlives the tables. */
public final class ShardedTable implements AutoCloseable {
    private static final Comparator<Entry> TIMER_ORDER = Comparator.<Entry>comparingLong(entry -> entry.time)
            .thenComparingLong(entry -> entry.origin)
            .thenComparingLong(entry -> entry.name.namespace());

    public record Name(long key, long namespace) {}

    private static final class Entry {
        final Name name;
        final long origin;
        final Map<Integer, Long> words = new HashMap<>();
        final Map<Integer, byte[]> blobs = new HashMap<>();
        long time;
        boolean timerSet;

        Entry(Name name, long origin) {
            this.name = name;
            this.origin = origin;
        }
    }

    public final String name;
    private final SlotShape shape;
    private final Map<Name, Entry> model = new HashMap<>();
    private final NativeBuffer key;
    private final List<SlotTable> parts = new ArrayList<>();
    private long origins;

    public ShardedTable(String name, SlotShape shape, int workers) {
        this.name = name;
        this.shape = shape;
        key = new NativeBuffer(MemoryBudget.unlimited().account("key"), shape.keyBytes());
        reopen(workers, MemoryBudget.unlimited());
    }

    /** Returns empty tables with a copy of the map as it is now. */
    public ShardedTable expected() {
        ShardedTable copy = new ShardedTable(name, shape, 1);
        for (Entry entry : model.values()) {
            Entry same = new Entry(entry.name, entry.origin);
            same.words.putAll(entry.words);
            same.blobs.putAll(entry.blobs);
            same.time = entry.time;
            same.timerSet = entry.timerSet;
            copy.model.put(entry.name, same);
        }
        return copy;
    }

    /** Replaces the tables with empty ones, and keeps the map. */
    public void reopen(int workers, MemoryBudget budget) {
        parts.forEach(SlotTable::close);
        parts.clear();
        for (int worker = 0; worker < workers; worker++) {
            parts.add(new OffHeapTable(shape, budget.account(name)));
        }
    }

    public List<SlotTable> parts() {
        return parts;
    }

    /** Gives each key in a range a slot in namespace 0, with new contents. */
    public void putAll(int from, int to, Random random) {
        for (int key = from; key < to; key++) {
            put(new Name(key, 0), 20, random);
        }
    }

    /** Removes a range of keys from namespace 0, all of a worker's together. */
    public void removeAll(int from, int to) {
        for (SlotTable table : parts) {
            List<Name> names =
                    ownedBy(table, from, to).filter(model::containsKey).toList();
            table.removeAll(names.stream().mapToLong(this::peek).toArray(), 0, names.size());
            names.forEach(model::remove);
        }
    }

    /** Creates those of a range of keys that namespace 0 lacks, all of a worker's together, with timers for one time. */
    public void createAll(int from, int to, long time) {
        for (SlotTable table : parts) {
            List<Entry> made = ownedBy(table, from, to)
                    .filter(name -> !model.containsKey(name))
                    .map(name -> new Entry(name, ++origins))
                    .toList();
            long[] slots = new long[made.size()];
            for (int i = 0; i < slots.length; i++) {
                hash(made.get(i).name);
                slots[i] = table.createUnlisted(key.address(), 0, made.get(i).origin);
            }
            table.scheduleAll(slots, slots.length, time);
            Arrays.stream(slots).forEach(table::list);
            for (Entry entry : made) {
                entry.time = time;
                entry.timerSet = true;
                model.put(entry.name, entry);
            }
        }
    }

    private Stream<Name> ownedBy(SlotTable table, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(number -> new Name(number, 0))
                .filter(name -> owner(hash(name)).equals(table));
    }

    /** Finds or creates a slot, and gives it new words and blobs. */
    public void put(Name name, int maxBlobBytes, Random random) {
        long hash = hash(name);
        SlotTable table = owner(hash);
        long slot = table.find(key.address(), hash, name.namespace());
        assertEquals(model.containsKey(name), slot != SlotTable.NONE);
        Entry entry = model.computeIfAbsent(name, absent -> new Entry(name, ++origins));
        if (slot == SlotTable.NONE) {
            slot = table.create(key.address(), hash, name.namespace(), entry.origin);
        }
        for (int offset = 0; offset < shape.valueBytes(); offset += Long.BYTES) {
            if (shape.blobOffsets().contains(offset)) {
                byte[] blob = new byte[random.nextInt(maxBlobBytes + 1)];
                random.nextBytes(blob);
                Memory.copy(blob, 0, table.blobs().resize(slot + offset, blob.length), blob.length);
                entry.blobs.put(offset, blob);
            } else {
                long word = random.nextLong();
                Memory.putLong(slot + offset, word);
                entry.words.put(offset, word);
            }
        }
    }

    public void remove(Name name) {
        if (model.remove(name) != null) {
            owner(hash(name)).remove(peek(name));
        }
    }

    public void schedule(Name name, long time) {
        Entry entry = model.get(name);
        if (entry != null) {
            owner(hash(name)).schedule(peek(name), time);
            entry.time = time;
            entry.timerSet = true;
        }
    }

    public void cancel(Name name) {
        Entry entry = model.get(name);
        if (entry != null) {
            owner(hash(name)).cancel(peek(name));
            entry.timerSet = false;
        }
    }

    /** Fires the timers that are due, and checks each worker's order. */
    public void fire(long now) {
        List<Entry> due = model.values().stream()
                .filter(entry -> entry.timerSet && entry.time <= now)
                .sorted(TIMER_ORDER)
                .toList();
        for (Entry entry : due) {
            assertEquals(peek(entry.name), owner(hash(entry.name)).pollDue(now));
            entry.timerSet = false;
        }
        assertThat(parts).allMatch(table -> table.pollDue(now) == SlotTable.NONE);
    }

    public void check() {
        assertEquals(model.size(), parts.stream().mapToLong(SlotTable::size).sum());
        for (Entry entry : model.values()) {
            SlotTable table = owner(hash(entry.name));
            long slot = peek(entry.name);
            assertNotEquals(SlotTable.NONE, slot);
            assertEquals(entry.origin, table.origin(slot));
            assertEquals(entry.time, table.timerTime(slot));
            entry.words.forEach((offset, word) -> assertEquals(word, Memory.getLong(slot + offset)));
            entry.blobs.forEach((offset, blob) -> {
                byte[] actual = new byte[table.blobs().length(slot + offset)];
                Memory.copy(table.blobs().address(slot + offset), actual, 0, actual.length);
                assertArrayEquals(blob, actual);
            });
        }
    }

    private long peek(Name name) {
        long hash = hash(name);
        return owner(hash).peek(key.address(), hash, name.namespace());
    }

    private SlotTable owner(long hash) {
        return parts.get(KeyHash.owner(hash, parts.size()));
    }

    private long hash(Name name) {
        for (int offset = 0; offset < shape.keyBytes(); offset += Long.BYTES) {
            Memory.putLong(key.address() + offset, name.key() + offset);
        }
        return KeyHash.of(key.address(), shape.keyBytes());
    }

    @Override
    public void close() {
        parts.forEach(SlotTable::close);
        key.close();
    }
}
