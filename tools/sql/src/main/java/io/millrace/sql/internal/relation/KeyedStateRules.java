package io.millrace.sql.internal.relation;

import io.millrace.KeyedFlow;
import io.millrace.Ttl;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** What the operators that keep state for each key share: a time to live, and the need for rows that never change. */
public final class KeyedStateRules {
    private KeyedStateRules() {}

    /** Applies the query's time to live, if it has one. That runs on event time, so that a file, a feed and a journal of the same rows give the same results. */
    public static KeyedFlow limited(KeyedFlow keyed, Planning planning) {
        Optional<Ttl> ttl = planning.settings().stateTtl().map(Ttl::ofEventTime);
        return ttl.map(keyed::ttl).orElse(keyed);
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
