package io.millrace.connectors.internal.records;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.row.ColumnType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Keeps an object for each distinct value of a column, such as each symbol, and finds it without allocating. It is cleared
 * when full.
 */
public final class PerValueCache<T> {
    private static final int MOST_VALUES = 20_000;

    private final int cell;
    private final Function<String, T> first;
    private final Map<MutableBytes, T> known = new HashMap<>();
    private final MutableBytes probe = new MutableBytes();

    /**
     * @param cell or {@link Records#NO_CELL}, in which all records have the same value
     * @param first makes what is kept for a new value
     */
    public PerValueCache(int cell, Function<String, T> first) {
        this.cell = cell;
        this.first = first;
    }

    public T of(Records record) {
        if (cell != NO_CELL) {
            probe.keep(0)
                    .add(
                            record.bytes(),
                            record.start(cell),
                            Math.min(record.end(cell), record.start(cell) + ColumnType.MAX_TEXT_BYTES));
        }
        T kept = known.get(probe);
        if (kept == null) {
            if (known.size() == MOST_VALUES) {
                known.clear();
            }
            kept = first.apply(probe.toString());
            known.put(new MutableBytes().add(probe), kept);
        }
        return kept;
    }
}
