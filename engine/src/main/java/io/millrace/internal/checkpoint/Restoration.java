package io.millrace.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.snapshot.Snapshots;
import io.millrace.internal.state.table.SlotTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts a checkpoint's state into stages that are new, and may be more or fewer than those that saved it. */
public final class Restoration {
    private Restoration() {}

    /**
     * Takes the stages in the order of their workers.
     *
     * @throws SnapshotException if a snapshot is damaged, in which case the stages are only fit to be closed
     */
    public static void apply(Plan plan, Manifest manifest, List<Stage> stages) {
        if (manifest.isBlank()) {
            return;
        }
        StrayJoins strays = new StrayJoins(plan, manifest);
        Map<Node, String> names = plan.nodes().stream().collect(Collectors.toMap(node -> node, Node::name));
        restoreScalars(names, strays.scalars(), stages);
        restoreCounts(names, strays.withoutStrays(manifest.counts()), stages);
        load(manifest, tables(names, stages, strays::storedName), strays::isDropped);
    }

    /** Like {@link #apply}, for only some nodes, each with the name that it has in the checkpoint. All other state there is left out. */
    public static void applyTo(Map<Node, String> names, Manifest manifest, List<Stage> stages) {
        restoreScalars(names, manifest.scalars(), stages);
        restoreCounts(names, new HashMap<>(manifest.counts()), stages);
        Map<String, List<SlotTable>> tables = tables(names, stages, name -> name);
        if (!tables.isEmpty()) {
            load(manifest, tables, name -> !tables.containsKey(name));
        }
    }

    private static void restoreScalars(Map<Node, String> names, Map<String, List<Long>> scalars, List<Stage> stages) {
        for (Stage stage : stages) {
            // Earlier versions kept one count of origins for all the operators of a stage.
            List<Long> sharedOrigins = scalars.get(stage.isCollector() ? "order of collector" : "order of workers");
            names.forEach((node, name) -> {
                String part = node.role().quote(name);
                restore(stage, node.toString(), scalars.get(part));
                restore(
                        stage,
                        Stage.originsOf(node.toString()),
                        scalars.getOrDefault(Stage.originsOf(part), sharedOrigins));
            });
        }
    }

    private static void restore(Stage stage, String name, @Nullable List<Long> saved) {
        ScalarState state = stage.scalars().get(name);
        if (state != null) {
            state.restore()
                    .accept(requireNonNull(saved, name).stream()
                            .mapToLong(Long::longValue)
                            .toArray());
        }
    }

    private static void restoreCounts(Map<Node, String> names, Map<String, Long> counts, List<Stage> stages) {
        for (Stage stage : stages) {
            for (Counter counter : stage.counters()) {
                Node node = counter.node();
                String name = names.get(node);
                if (name != null) {
                    String key = counter.key().contains(node.toString())
                            ? counter.key().replace(node.toString(), node.role().quote(name))
                            : Counter.key(counter.measure(), name);
                    // Only the sum over workers means anything, so the first takes it all.
                    counter.add(Objects.requireNonNullElse(counts.remove(key), 0L));
                }
            }
        }
    }

    /** Each table of some nodes on every worker, by its stored name. */
    private static Map<String, List<SlotTable>> tables(
            Map<Node, String> names, List<Stage> stages, UnaryOperator<String> storedName) {
        Map<String, List<SlotTable>> tables = new HashMap<>();
        names.forEach((node, name) -> stages.stream()
                .flatMap(stage -> stage.tables().stream())
                .filter(table -> table.part().equals(node.toString()))
                .forEach(table -> tables.computeIfAbsent(
                                storedName.apply(renamed(table.name(), node.name(), name)), absent -> new ArrayList<>())
                        .add(table.slots())));
        return tables;
    }

    /** What {@link #applyTo} makes of each of a checkpoint's tables: its name in the running job, or nothing if it is left out. */
    public static Function<String, Optional<String>> tableNames(Map<Node, String> names, Manifest manifest) {
        Map<String, String> running = new HashMap<>();
        names.forEach((node, name) -> running.put(node.role().quote(name), node.name()));
        return table -> manifest.encodedJob().keySet().stream()
                .filter(part ->
                        part.startsWith(Node.Role.OPERATOR.word()) && table.endsWith(" of " + Node.Role.unquote(part)))
                .max(Comparator.comparingInt(String::length))
                .flatMap(part -> Optional.ofNullable(running.get(part))
                        .map(name -> renamed(table, Node.Role.unquote(part), name)));
    }

    /** A table's name ends with that of its operator. */
    private static String renamed(String table, String operator, String other) {
        return table.substring(0, table.length() - operator.length()) + other;
    }

    private static void load(Manifest manifest, Map<String, List<SlotTable>> tables, Predicate<String> dropped) {
        if (manifest.isOnRocksDb()) {
            // The tier was opened on its files, and the tables read from there.
            return;
        }
        try {
            Snapshots.load(manifest.files(), tables, dropped);
        } catch (BudgetExceededException e) {
            throw OperatorFailure.restoring(e);
        }
    }
}
