package io.millrace.sql.internal.relation;

import io.millrace.Flow;
import io.millrace.sql.query.ResultKey;
import io.millrace.sql.query.SqlResults;
import java.util.List;
import java.util.Set;

/** The flows that planning a query has added to its pipeline. */
public record QueryFlows(Flow rows, ResultKey key, List<SqlResults.Late> late, boolean followsCalendar)
        implements SqlResults {
    record LateFlow(Set<String> tables, Flow rows) implements SqlResults.Late {}
}
