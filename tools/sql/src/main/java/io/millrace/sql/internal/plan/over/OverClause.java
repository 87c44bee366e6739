package io.millrace.sql.internal.plan.over;

import io.millrace.SortKey;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;

/** What the clause after one OVER says about the rows of a relation: how it parts and orders them. */
record OverClause(RexOver over, Relation input) {
    List<RexNode> partition() {
        return over.getWindow().partitionKeys;
    }

    List<RexFieldCollation> order() {
        return over.getWindow().orderKeys;
    }

    /** Whether the rows of each partition have one event time, as the results of a window do. */
    boolean isOfOneTime() {
        return partition().stream().anyMatch(key -> fixesTime(key, input));
    }

    /** Whether each partition is sorted once the watermark passes it. Plain rows that end need not risk being late for that. */
    boolean isSortedAtEachTime() {
        return isOfOneTime() && (input.endless() || input.grouping().window() != null);
    }

    /** Whether a value rises with the event time of a relation's rows, so that rows with equal ones have equal times. */
    static boolean fixesTime(RexNode value, Relation rows) {
        return isEventTime(value, rows)
                || (isWindowBound(value, rows) && rows.grouping().hasSharedWindows());
    }

    /** Whether a value is the event time, or that plus a constant. */
    static boolean isEventTime(RexNode value, Relation rows) {
        return term(value, rows).flatMap(term -> term.afterEventTime(rows)).isPresent();
    }

    private static boolean isWindowBound(RexNode value, Relation rows) {
        return term(value, rows)
                .filter(term -> rows.isWindowBound(term.field()))
                .isPresent();
    }

    private static Optional<TimeTerm> term(RexNode value, Relation rows) {
        int field = rows.source(value);
        return field < 0 ? TimeTerm.of(value) : Optional.of(new TimeTerm(field, Duration.ZERO));
    }

    /** Whether a value rises with event time within each partition. */
    boolean followsTime(RexNode key) {
        return fixesTime(key, input) || (isWindowBound(key, input) && readsBarsOfOneKey());
    }

    /** The bars of one key follow one another, whatever those of others do. */
    private boolean readsBarsOfOneKey() {
        Grouping bars = input.grouping();
        List<Integer> fields = partition().stream()
                .map(input::source)
                .filter(field -> field >= 0)
                .toList();
        return bars.window() != null
                && bars.isBars()
                && bars.key().size() == bars.window().call().partition().size()
                && input.namesOf(fields).containsAll(bars.key());
    }

    /** Whether it numbers rows back from the latest of some time. Of equal times, the last to arrive is then the first. */
    boolean countsBack() {
        return over.getKind() == SqlKind.ROW_NUMBER
                && order().size() == 1
                && order().get(0).getDirection().isDescending()
                && order().get(0).getKey().getType().getSqlTypeName() == SqlTypeName.TIMESTAMP;
    }

    /** One key of the order, by the column that holds it. */
    static SortKey sortKey(RexFieldCollation key, String column) {
        return sortKey(column, key.getDirection().isDescending(), key.getValue().contains(SqlKind.NULLS_FIRST));
    }

    static SortKey sortKey(String column, boolean descends, boolean nullsFirst) {
        SortKey by = descends ? SortKey.descending(column) : SortKey.ascending(column);
        return nullsFirst ? by.nullsFirst() : by;
    }

    /** The value of a constant whole number, if it fits an int. */
    static Optional<Integer> wholeNumber(RexNode number) {
        return TimeTerm.constant(number)
                .filter(value -> value.stripTrailingZeros().scale() <= 0
                        && value.abs().compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) < 0)
                .map(BigDecimal::intValue);
    }

    /** Likewise, and refuses any other, or one below a bound. */
    int count(RexNode number, int least, String what, Planning planning) {
        return wholeNumber(number)
                .filter(value -> value >= least)
                .orElseThrow(() -> planning.refuse(
                        over,
                        what + " must be a constant whole number from " + least + " to " + (Integer.MAX_VALUE - 1)
                                + "."));
    }
}
