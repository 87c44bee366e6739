package io.millrace.differential;

import io.millrace.Flow;
import io.millrace.KeyedFlow;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.List;

/**
 * A flow of a random job, with what the next step must know of it.
 *
 * @param name its name in the job's description
 * @param rows a rough upper estimate of its rows
 * @param key the columns that it was last keyed by, if it still has them
 * @param bunched whether very many rows may have one time, as the results of a window do
 * @param rankable false for windows that differ from key to key, which {@code top} refuses
 */
record Branch(String name, Flow flow, long rows, List<String> key, boolean bunched, boolean rankable) {
    private static final long ROW_BUDGET = 60_000;
    private static final List<String> USUAL_KEYS = List.of("symbol", "venue", RandomRows.ACCOUNT);

    Schema schema() {
        return flow.schema();
    }

    /** How many rows the next step may make of each of these, so that the job stays quick. */
    int fanOut() {
        return (int) Math.max(2, Math.min(40, ROW_BUDGET / Math.max(1, rows)));
    }

    Column anyColumn(Dice dice) {
        return dice.pick(schema().columns());
    }

    List<String> columnsOf(ColumnType.Family... families) {
        return schema().columns().stream()
                .filter(column -> List.of(families).contains(column.type().family()))
                .map(Column::name)
                .toList();
    }

    /** Often the key that it has already, so that the next operator runs on the same worker. */
    List<String> nextKey(Dice dice) {
        if (!key.isEmpty() && dice.percent(55)) {
            return key;
        }
        List<String> usual = USUAL_KEYS.stream().filter(schema()::has).toList();
        List<String> any = schema().columns().stream()
                .map(Column::name)
                .filter(column -> !column.startsWith("window_") && !column.startsWith("match_"))
                .toList();
        if (usual.contains("symbol") && dice.percent(35)) {
            return List.of("symbol");
        }
        List<String> candidates = dice.shuffled(usual.isEmpty() || dice.percent(25) ? any : usual);
        return List.copyOf(candidates.subList(0, Math.min(candidates.size(), dice.oneOf(1, 1, 1, 2, 2, 3))));
    }

    KeyedFlow keyBy(List<String> columns) {
        return flow.keyBy(columns.toArray(String[]::new));
    }
}
