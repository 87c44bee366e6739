package io.millrace.connectors.internal.input;

import io.millrace.connectors.internal.records.ByteRun;
import io.millrace.connectors.internal.records.Records;
import io.millrace.row.ColumnType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Keeps something for each value of a column, and finds it again without allocating. When it is full, it forgets all. */
final class ByValue<T> {
    private static final int MOST_VALUES = 20_000;

    private final int cell;
    private final Function<String, T> first;
    private final Map<ByteRun, T> known = new HashMap<>();
    private final ByteRun probe = new ByteRun();

    /**
     * @param cell or {@link Layout#NONE}, in which all records have the same value
     * @param first makes what is kept for a new value
     */
    ByValue(int cell, Function<String, T> first) {
        this.cell = cell;
        this.first = first;
    }

    T of(Records record) {
        if (cell != Layout.NONE) {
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
            known.put(new ByteRun().add(probe), kept);
        }
        return kept;
    }
}
