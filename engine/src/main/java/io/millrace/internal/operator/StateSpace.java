package io.millrace.internal.operator;

import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.rocksdb.RocksTier;
import io.millrace.internal.system.Kernel;
import org.jspecify.annotations.Nullable;

/**
 * The memory budget, and the RocksDB database if there is one, that all stages of an engine keep their state in. It is closed after
 * them.
 *
 * @param tier null if state is in memory alone
 */
public record StateSpace(MemoryBudget budget, @Nullable RocksTier tier) implements AutoCloseable {
    public static StateSpace inMemory(long budgetBytes) {
        return new StateSpace(new MemoryBudget(budgetBytes, Kernel::askForHugePages), null);
    }

    public static StateSpace on(RocksTier tier) {
        return new StateSpace(tier.budget(), tier);
    }

    /** Any thread may ask, until it is closed. */
    public long usedBytes() {
        return tier == null ? budget.usedBytes() : tier.usedBytes();
    }

    @Override
    public void close() {
        if (tier != null) {
            tier.close();
        }
    }
}
