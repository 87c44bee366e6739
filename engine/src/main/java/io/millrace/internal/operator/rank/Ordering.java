package io.millrace.internal.operator.rank;

import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Operation;
import java.util.List;

/**
 * An order of rows: by some columns, and then by arrival.
 *
 * @param latestFirst whether rows that the columns do not part go from the latest to the earliest, by event time and then arrival
 */
public record Ordering(List<Operation.Top.Measure> measures, boolean latestFirst) {
    public Identity identity() {
        return Identity.of("ordering")
                .with(
                        "columns",
                        measures.stream().map(Operation.Top.Measure::identity).toList())
                .with("latest_first", latestFirst);
    }
}
