package io.millrace.benchmarks.jmh;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A key's whole life in a window of a million: created, given a timer, polled and removed. The map's timers are a plain
 * queue, which is the least that could do.
 */
@OperationsPerInvocation(TableChurnBenchmark.KEYS)
public class TableChurnBenchmark extends Defaults {
    static final int KEYS = 1_000_000;

    private final SymbolTable table = new SymbolTable();
    private final Map<Long, long[]> map = new HashMap<>();
    private final Queue<Long> due = new ArrayDeque<>();
    private long windowEnd;
    private long origin;

    @Benchmark
    public long offHeap() {
        SlotTable slots = table.slots();
        windowEnd++;
        for (int key = 0; key < KEYS; key++) {
            long slot = table.create(key, origin++);
            Memory.putLong(slot, key);
            slots.schedule(slot, windowEnd);
        }
        long sum = 0;
        for (long slot = slots.pollDue(windowEnd); slot != SlotTable.NONE; slot = slots.pollDue(windowEnd)) {
            sum += Memory.getLong(slot);
            slots.remove(slot);
        }
        return sum;
    }

    @Benchmark
    public long hashMap() {
        for (int key = 0; key < KEYS; key++) {
            Long boxed = TableFindBenchmark.mapKey(key);
            long[] value = new long[SymbolTable.VALUE_WORDS];
            value[0] = key;
            map.put(boxed, value);
            due.add(boxed);
        }
        long sum = 0;
        for (Long key = due.poll(); key != null; key = due.poll()) {
            sum += requireNonNull(map.remove(key))[0];
        }
        return sum;
    }

    @TearDown
    public void close() {
        table.close();
    }
}
