package io.millrace.benchmarks.jmh;

import io.millrace.benchmarks.rig.Symbols;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;

/** An off-heap table keyed by symbol, with room for a bar in each slot. */
final class SymbolTable implements AutoCloseable {
    static final int VALUE_WORDS = 12;

    private final MemoryAccount account = MemoryBudget.unlimited().account("table");
    private final NativeBuffer symbol = new NativeBuffer(account, Symbols.COLUMN_BYTES);
    private final SlotTable slots =
            new OffHeapTable(new SlotShape(Symbols.COLUMN_BYTES, VALUE_WORDS * Long.BYTES), account);

    SymbolTable() {
        Memory.zero(symbol.address(), Symbols.COLUMN_BYTES);
    }

    SlotTable slots() {
        return slots;
    }

    long find(int key) {
        return slots.find(symbol.address(), spellAndHash(key), 0);
    }

    long create(int key, long origin) {
        return slots.create(symbol.address(), spellAndHash(key), 0, origin);
    }

    private long spellAndHash(int key) {
        Memory.putLong(symbol.address(), Symbols.word(key));
        return KeyHash.of(symbol.address(), Symbols.COLUMN_BYTES);
    }

    @Override
    public void close() {
        slots.close();
        symbol.close();
    }
}
