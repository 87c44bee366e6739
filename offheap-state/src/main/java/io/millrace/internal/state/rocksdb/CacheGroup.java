package io.millrace.internal.state.rocksdb;

import java.util.ArrayList;
import java.util.List;

/** The RocksDB-backed tables of one operator on one worker, whose caches are evicted at the same safe points. One thread uses it. */
public final class CacheGroup {
    private final List<TieredTable> tables = new ArrayList<>();

    void add(TieredTable table) {
        tables.add(table);
    }

    /** Empties the caches that are full. The operator must hold no slot. */
    public void settle() {
        for (int i = 0; i < tables.size(); i++) {
            tables.get(i).settle();
        }
    }

    /** Makes room while one table fires timers, for each of which the operator may read slots of the others. */
    void settleForTimerOf(TieredTable polled) {
        for (int i = 0; i < tables.size(); i++) {
            TieredTable table = tables.get(i);
            if (table.equals(polled)) {
                table.settle();
            } else {
                table.settleAroundRecent();
            }
        }
    }

    /** Writes all changes for a checkpoint. No table writes again until {@link RocksTier#cut} has taken them. */
    public void save() {
        tables.forEach(TieredTable::save);
    }
}
