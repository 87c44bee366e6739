package io.millrace.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.snapshot.Snapshots;
import io.millrace.internal.state.table.SlotTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Puts a checkpoint's state into stages that are new, and may be more or fewer than those that saved it. */
public final class Restoration {
    private Restoration() {}

    /**
     * Takes the stages in the order of their workers.
     *
     * @throws SnapshotException if a snapshot is damaged, in which case the stages are only fit to be closed
     */
    public static void apply(Plan plan, Manifest manifest, List<Stage> stages) {
        Map<String, List<SlotTable>> tables = new HashMap<>();
        StrayJoins strays = new StrayJoins(plan, manifest);
        Map<String, Long> counts = strays.withoutStrays(manifest.counts());
        Map<String, List<Long>> scalars = strays.scalars();
        for (Stage stage : stages) {
            stage.tables()
                    .forEach(table -> tables.computeIfAbsent(strays.storedName(table.name()), name -> new ArrayList<>())
                            .add(table.slots()));
            stage.scalars().forEach((name, part) -> {
                List<Long> saved = requireNonNull(scalars.get(name), name);
                part.restore().accept(saved.stream().mapToLong(Long::longValue).toArray());
            });
            for (Counter counter : stage.counters()) {
                // Only the sum over workers means anything, so the first takes it all.
                counter.add(Objects.requireNonNullElse(counts.remove(counter.key()), 0L));
            }
        }
        if (manifest.isOnRocksDb()) {
            // The tier was opened on its files, and the tables read from there.
            return;
        }
        try {
            Snapshots.load(manifest.files(), tables, strays::isDropped);
        } catch (BudgetExceededException e) {
            throw OperatorFailure.restoring(e);
        }
    }
}
