package io.millrace.sql.internal.plan.aggregate;

import io.millrace.Windows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.Translation;
import io.millrace.sql.query.QuerySettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/**
 * GROUP BY over a window's results, by that window and other keys. The results of one window all have the time of its
 * last nanosecond, so a window of one nanosecond gathers them, and closes when theirs does.
 */
public final class WindowRegrouping implements Translation {
    @Override
    public Optional<Relation> translate(RelNode node, Planning planning) {
        if (!(node instanceof Aggregate step)) {
            return Optional.empty();
        }
        Relation input = planning.of(step.getInput());
        List<Integer> keys = step.getGroupSet().asList();
        boolean hasTime = keys.stream().anyMatch(input.timeFields()::contains);
        boolean fixesEnd = input.grouping().isSessions()
                ? keys.contains(input.windowEnd())
                : keys.stream().anyMatch(input::isWindowBound);
        if (!fixesEnd && !(hasTime && input.grouping().window() != null)) {
            return Optional.empty();
        }
        GroupByColumns summary = new GroupByColumns(planning, input);
        List<Integer> fields = summary.take(step);
        Relation results = summary.over(Windows.tumbling(Duration.ofNanos(1)), QuerySettings.defaults());
        Set<Integer> times = input.timeFields().stream()
                .map(keys::indexOf)
                .filter(field -> field >= 0)
                .collect(Collectors.toCollection(TreeSet::new));
        return Optional.of(new Relation(
                results.flow(),
                fields.stream().map(results.columns()::get).toList(),
                times,
                keys.indexOf(input.windowStart()),
                keys.indexOf(input.windowEnd()),
                input.endless(),
                input.tables(),
                input.grouping().withKey(results.grouping().key())));
    }
}
