package io.millrace.connectors.internal.records;

import io.millrace.row.ColumnType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Keeps something for each value of a column, and finds it again without allocating. When it is full, it forgets all. */
public final class PerValueCache<T> {
    private static final int MOST_VALUES = 20_000;

    private final int cell;
    private final Function<String, T> first;
    private final Map<ByteBuilder, T> known = new HashMap<>();
    private final ByteBuilder probe = new ByteBuilder();

    /**
     * @param cell or {@link Records#NO_CELL}, in which all records have the same value
     * @param first makes what is kept for a new value
     */
    public PerValueCache(int cell, Function<String, T> first) {
        this.cell = cell;
        this.first = first;
    }

    public T of(Records record) {
        if (cell != Records.NO_CELL) {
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
            known.put(new ByteBuilder().add(probe), kept);
        }
        return kept;
    }
}
