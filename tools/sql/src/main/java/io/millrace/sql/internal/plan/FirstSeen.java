package io.millrace.sql.internal.plan;

import io.millrace.Processor;
import io.millrace.extension.KeyContext;
import io.millrace.extension.ValueState;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Gives each different row when it is first seen, where a grouping would give it at the end of the input. */
final class FirstSeen {
    private static final String SEEN = "seen";
    private static final Schema NOTHING = Schema.builder().bool(SEEN).build();

    private FirstSeen() {}

    /** The rows of a DISTINCT, or nothing unless a LIMIT waits for them, and could otherwise never stop the reading. */
    static Optional<Relation> translate(Aggregate step, Planning planning) {
        if (!step.getAggCallList().isEmpty()
                || step.getGroupSet().isEmpty()
                || !isLimited(step, planning)
                || planning.settings().all().early().isPresent()) {
            return Optional.empty();
        }
        Relation input = planning.of(step.getInput());
        List<RexNode> keys = step.getGroupSet().asList().stream()
                .map(key -> planning.field(input, key))
                .toList();
        Relation rows = planning.select(input, keys, step);
        return suits(rows) ? Optional.of(of(rows, SqlKind.GROUP_BY_DISTINCT, "DISTINCT", planning)) : Optional.empty();
    }

    /** Rows with a time or a window are freed when that closes, and those that update are not final when first seen. */
    static boolean suits(Relation rows) {
        return rows.timeFields().isEmpty()
                && rows.windowStart() < 0
                && rows.windowEnd() < 0
                && !rows.flow().canUpdate();
    }

    /** Whether a LIMIT in no order takes a step's rows as they come. */
    static boolean isLimited(RelNode step, Planning planning) {
        return isLimited(step, planning.root(), false);
    }

    private static boolean isLimited(RelNode step, RelNode node, boolean underLimit) {
        if (node.equals(step)) {
            return underLimit;
        }
        boolean passesRows = node instanceof Filter
                || node instanceof Union
                || (node instanceof Project project && !project.containsOver());
        boolean limits = node instanceof Sort sort
                ? sort.fetch != null && sort.getCollation().getFieldCollations().isEmpty()
                : underLimit
                        && (passesRows
                                || (node instanceof Aggregate groups
                                        && groups.getAggCallList().isEmpty()));
        return node.getInputs().stream().anyMatch(input -> isLimited(step, input, limits));
    }

    /** The rows without their repeats. A refusal is placed at a kind of construct, and calls it by a word. */
    static Relation of(Relation rows, SqlKind near, String word, Planning planning) {
        List<Integer> fields = ImmutableBitSet.range(rows.columns().size()).asList();
        KeyedStateRules.requireRecurringKey(rows, fields, near, word, planning);
        return rows.in(KeyedStateRules.limited(rows.keyBy(fields), planning)
                .named(planning.operatorName("distinct"))
                .process(
                        Processor.of(rows.flow().schema(), FirstSeen::keepFirst).value(SEEN, NOTHING)));
    }

    /** A repeat is written too, which keeps its state from expiring. */
    private static void keepFirst(Row row, KeyContext context) {
        ValueState seen = context.value(SEEN);
        if (seen.get() == null) {
            context.emit(row);
        }
        seen.set(seen.newValue());
    }
}
