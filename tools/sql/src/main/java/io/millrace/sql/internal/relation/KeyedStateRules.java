package io.millrace.sql.internal.relation;

import io.millrace.KeyedFlow;
import io.millrace.Ttl;
import java.util.Collection;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlKind;

/** What the operators that keep state for each key share: a time to live, and the need for rows that never change. */
public final class KeyedStateRules {
    private KeyedStateRules() {}

    /** Applies the query's time to live, if it has one. That runs on event time, so that a file, a feed and a journal of the same rows give the same results. */
    public static KeyedFlow limited(KeyedFlow keyed, Planning planning) {
        Optional<Ttl> ttl = planning.settings().stateTtl().map(Ttl::ofEventTime);
        return ttl.map(keyed::ttl).orElse(keyed);
    }

    /**
     * Refuses state that is kept for each value of a key for ever, if that key is made from the time of an endless input.
     *
     * @param construct what the query calls the key, such as {@code GROUP BY}
     */
    public static void requireRecurringKey(
            Relation rows, Collection<Integer> key, SqlKind near, String construct, Planning planning) {
        if (planning.settings().all().stateTtl().isEmpty() && key.stream().anyMatch(rows.everNew()::get)) {
            throw planning.refuse(
                    near,
                    "This " + construct
                            + " has a key that is made from event time, so it would keep state for every time of an endless input. Set state_ttl, or use a key that recurs and convert the time afterwards.");
        }
    }

    /** Refuses an input of a step if its rows can update. */
    public static void requireFinal(Relation input, RelNode step, String construct, Planning planning) {
        if (input.flow().canUpdate()) {
            throw planning.refuse(step, refusalOfUpdates(construct, "it would take each version for a new row"));
        }
    }

    /** Says that a construct needs rows that are final, why, and which rows are. */
    public static String refusalOfUpdates(String construct, String reason) {
        return construct + " cannot read results that update, since " + reason
                + ". Feed it from a window without allowed lateness or early results, and not from a live input with corrections.";
    }
}
