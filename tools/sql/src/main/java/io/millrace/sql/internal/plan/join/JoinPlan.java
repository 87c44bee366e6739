package io.millrace.sql.internal.plan.join;

import io.millrace.Join;
import io.millrace.KeyedFlow;
import io.millrace.KeyedResults;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Adds the operator of one join. Its results have the left row's time and window. */
final class JoinPlan {
    private final JoinSide left;
    private final JoinSide right;
    private final Planning planning;

    private final JoinConditions conditions;

    private record Keyed(Relation rows, List<Integer> key) {}

    JoinPlan(JoinSide left, JoinSide right, Planning planning, JoinConditions conditions) {
        this.left = left;
        this.right = right;
        this.planning = planning;
        this.conditions = conditions;
    }

    Relation interval(Duration low, Duration high, boolean outer) {
        Join join = Join.interval(low, high);
        return add(outer ? join.leftOuter() : join, false);
    }

    /** The fields of the results are the left's, and then the right's, once for each of the join's offsets.
     * @param keepsKeys whether nothing but a time to live frees a key's right row
     */
    Relation add(Join join, boolean keepsKeys) {
        RexNode same = planning.always();
        List<JoinConditions.Key> keys =
                conditions.keys.isEmpty() ? List.of(new JoinConditions.Key(same, same, null, true)) : conditions.keys;

        Keyed keyedLeft = keyLeft(keys);
        Relation lefts = keyedLeft.rows();

        // The right's key is copied, since the engine leaves it out of results.
        // Right rows with a null key are dropped, so that nulls pair with nothing.
        Keyed keyedRight = withKeyCopied(right.rows(), keys, JoinConditions.Key::right);
        Relation copied = keyedRight.rows();
        if (keepsKeys) {
            KeyedStateRules.requireRecurringKey(copied, keyedRight.key(), SqlKind.JOIN, "join", planning);
        }
        List<RexNode> present = IntStream.range(0, keys.size())
                .filter(i -> !keys.get(i).matchesNull())
                .mapToObj(i -> isNotNull(copied, keyedRight.key().get(i)))
                .toList();
        Relation rights = planning.filter(copied, planning.allOf(present));

        JoinedColumns columns = JoinedColumns.of(lefts, left.width(), rights, right.width());
        Join tested = conditions.rest.isEmpty()
                ? join
                : join.where(planning.expressions(columns.fields()).filter(planning.allOf(conditions.rest)));
        KeyedFlow partners = KeyedStateRules.limited(rights.keyBy(keyedRight.key()), planning);
        KeyedResults results = lefts.keyBy(keyedLeft.key())
                .named(planning.operatorName("join"))
                .join(partners, tested.prefix(columns.prefix()));
        results.fingerprint(
                planning.expressions(columns.fields()).fingerprints().of(conditions.rest));
        planning.late(lefts, results.late());
        planning.late(rights, results.side("late_right"));

        return lefts.combining(
                List.of(lefts, rights), results, JoinedColumns.fields(results.schema(), lefts, left.width()));
    }

    /** Keys the left input by its own columns, or by copies if one must be widened or is in the key twice. */
    private Keyed keyLeft(List<JoinConditions.Key> keys) {
        List<Object> columns = keys.stream()
                .map(key -> key.left() instanceof RexInputRef field
                        ? left.rows().columns().get(field.getIndex())
                        : (Object) key.left())
                .toList();
        if (keys.stream().anyMatch(key -> key.common() != null)
                || Set.copyOf(columns).size() < keys.size()) {
            return withKeyCopied(left.rows(), keys, JoinConditions.Key::left);
        }
        ExtendedRows wide = new ExtendedRows(planning, left.rows());
        List<Integer> fields = keys.stream().map(key -> wide.place(key.left())).toList();
        return new Keyed(wide.shared(), fields);
    }

    private Keyed withKeyCopied(
            Relation rows, List<JoinConditions.Key> keys, Function<JoinConditions.Key, RexNode> side) {
        ExtendedRows wide = new ExtendedRows(planning, rows);
        List<Integer> fields = new ArrayList<>();
        Map<Integer, ColumnType> wider = new HashMap<>();
        for (JoinConditions.Key key : keys) {
            int field = wide.add(side.apply(key));
            fields.add(field);
            if (key.common() != null) {
                wider.put(field, key.common());
            }
        }
        return new Keyed(wide.copied(wider), fields);
    }

    RexNode isNotNull(Relation rows, int field) {
        return planning.rexBuilder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, planning.field(rows, field));
    }
}
