package io.millrace.benchmarks.jmh;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.internal.state.memory.Memory;
import java.util.HashMap;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Finding a random key that is there, and changing its value. The map has the easier key: a boxed word. */
public class TableFindBenchmark extends Defaults {
    @Param({"1000", "1000000"})
    public int keys;

    private final SymbolTable table = new SymbolTable();
    private final Map<Long, long[]> map = new HashMap<>();
    private Trades trades = Trades.withKeys(1);
    private long row;

    @Setup
    public void fill() {
        trades = Trades.withKeys(keys);
        for (int key = 0; key < keys; key++) {
            table.create(key, key);
            map.put(mapKey(key), new long[SymbolTable.VALUE_WORDS]);
        }
    }

    /** Symbols' words collide under {@link Long#hashCode}, which would be unfair to the map. */
    static Long mapKey(int key) {
        return Symbols.word(key) * 0x9E37_79B9_7F4A_7C15L;
    }

    @Benchmark
    public void offHeap() {
        long slot = table.find(nextKey());
        Memory.putLong(slot, Memory.getLong(slot) + 1);
    }

    @Benchmark
    public void hashMap() {
        requireNonNull(map.get(mapKey(nextKey())))[0]++;
    }

    private int nextKey() {
        return trades.key(trades.draw(row++));
    }

    @TearDown
    public void close() {
        table.close();
    }
}
