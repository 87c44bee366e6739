package io.millrace.sql.internal.plan.aggregate;

import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.query.QuerySettings;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.Aggregate;

/**
 * GROUP BY over a window's results, by that window and other keys. The results of one window all have the time of its
 * last nanosecond, so a window of one nanosecond gathers them, and closes when theirs does.
 */
public final class WindowRegrouping {
    private WindowRegrouping() {}

    /** The step's rows, or nothing if its keys do not fix the window of its input. */
    public static Optional<Relation> translate(Aggregate step, Planning planning) {
        Relation input = planning.of(step.getInput());
        List<Integer> keys = step.getGroupSet().asList();
        boolean hasTime = keys.stream().anyMatch(input.timeFields()::contains);
        boolean fixesEnd = input.grouping().hasWindowsByKey()
                ? keys.contains(input.windowEnd()) && !input.grouping().isBars()
                : keys.stream().anyMatch(input::isWindowBound);
        if (!fixesEnd && !(hasTime && input.grouping().window() != null)) {
            return Optional.empty();
        }
        // Final results all come at once, and none is late.
        QuerySettings settings = input.flow().canUpdate() ? planning.settings().ofWindow() : QuerySettings.defaults();
        Relation results = new GroupByColumns(planning, input).ofEachInstant(step, settings);
        return Optional.of(results.withTimes(
                        results.timeFields(), keys.indexOf(input.windowStart()), keys.indexOf(input.windowEnd()))
                .groupedBy(input.grouping().withKey(results.grouping().key())));
    }
}
