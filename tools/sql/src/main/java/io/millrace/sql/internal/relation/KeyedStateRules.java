package io.millrace.sql.internal.relation;

import io.millrace.KeyedFlow;
import io.millrace.Ttl;
import io.millrace.sql.query.SqlException;
import java.util.function.Function;
import org.apache.calcite.sql.SqlKind;

/** What the operators that keep state for each key share: a time to live, and the need for rows that never change. */
public final class KeyedStateRules {
    private KeyedStateRules() {}

    /** Applies the query's time to live, if it has one. That runs on event time, so that a file, a feed and a journal of the same rows give the same results. */
    public static KeyedFlow limited(KeyedFlow keyed, Planning planning) {
        return planning.settings()
                .stateTtl()
                .map(Ttl::ofEventTime)
                .map(keyed::ttl)
                .orElse(keyed);
    }

    public static void requireFinal(Relation input, Planning planning, SqlKind near, String construct) {
        requireFinal(input, construct, problem -> planning.refuse(near, problem));
    }

    public static void requireFinal(Relation input, String construct, Function<String, SqlException> refuse) {
        if (input.flow().canUpdate()) {
            throw refuse.apply(
                    construct
                            + " cannot read results that update, since it would take each version for a new row. Feed it from a window without allowed lateness or early results.");
        }
    }
}
