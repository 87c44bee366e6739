package io.millrace.sql.internal.plan.aggregate;

import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.parse.WindowBound;
import io.millrace.sql.internal.parse.WindowCall;
import io.millrace.sql.internal.relation.PlannedWindows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.util.TimestampString;

/** GROUP BY a key that names a window: Flink's older {@code TUMBLE(ts, size)} and its like, or {@code time_bucket} of the event time. */
final class WindowKeys {
    /** Buckets count from this Monday, or from the start of its month. */
    private static final LocalDateTime ORIGIN = LocalDateTime.of(2000, 1, 3, 0, 0);

    private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);

    private WindowKeys() {}

    static boolean hasGroupWindow(Aggregate step) {
        return step.getInput() instanceof Project project
                && project.getProjects().stream()
                        .anyMatch(value -> value instanceof RexCall call && call.getOperator() instanceof WindowBound);
    }

    /** The step's rows, or nothing if it has no such key. A bucket that no window operator makes is left to be a key like any other. */
    static Optional<Relation> translate(Aggregate step, Planning planning) {
        if (hasGroupWindow(step)) {
            return Optional.of(ofGroupWindow(step, (Project) step.getInput(), planning));
        }
        return buckets(step.getInput(), step.getGroupSet().asList(), planning)
                .filter(rows -> WindowAggregation.problemWith(step, rows).isEmpty())
                .map(rows -> WindowAggregation.translate(step, rows, bucketsOf(rows.window(), planning), planning));
    }

    private static Relation ofGroupWindow(Aggregate step, Project project, Planning planning) {
        Relation input = planning.of(project.getInput());
        List<RexNode> values = new ArrayList<>(project.getProjects());
        List<RexCall> bounds = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) instanceof RexCall call && call.getOperator() instanceof WindowBound bound) {
                bounds.add(call);
                values.set(i, new RexInputRef(input.columns().size() + bound.index(), call.getType()));
            }
        }
        WindowCall window = ((WindowBound) bounds.get(0).getOperator()).window();
        int time = input.source(bounds.get(0).getOperands().get(0));
        if (time < 0) {
            throw SqlText.refuse(
                    window.time(), "A window goes by the column of event time, unchanged, or by PROCTIME().");
        }
        WindowedRows rows = new WindowedRows(window, project.getInput(), time, values, List.of());
        Optional<String> problem = WindowAggregation.problemWith(step, rows);
        if (problem.isPresent()) {
            throw rows.refuse(problem.get());
        }
        return WindowAggregation.translate(step, rows, PlannedWindows.of(window, planning), planning);
    }

    /** Follows some fields down through projections and filters, to the first that is a bucket which is also a window. */
    private static Optional<WindowedRows> buckets(RelNode node, List<Integer> keys, Planning planning) {
        if (node instanceof Filter filter && !RexUtil.SubQueryFinder.containsSubQuery(filter)) {
            return buckets(filter.getInput(), keys, planning).map(rows -> rows.filtered(filter));
        }
        if (!(node instanceof Project project)
                || project.containsOver()
                || RexUtil.SubQueryFinder.containsSubQuery(project)
                || keys.isEmpty()) {
            return Optional.empty();
        }
        List<RexNode> values = keys.stream().map(project.getProjects()::get).toList();
        return values.stream()
                .flatMap(key -> ofBucket(key, project, planning).stream())
                .findFirst()
                .or(() -> buckets(
                                project.getInput(),
                                values.stream()
                                        .filter(RexInputRef.class::isInstance)
                                        .map(field -> ((RexInputRef) field).getIndex())
                                        .toList(),
                                planning)
                        .map(rows -> rows.projected(project)));
    }

    private static Optional<WindowedRows> ofBucket(RexNode key, Project project, Planning planning) {
        if (!(key instanceof RexCall call) || !call.getOperator().getName().equals("TIME_BUCKET")) {
            return Optional.empty();
        }
        Relation input = planning.of(project.getInput());
        int time = input.source(call.getOperands().get(1));
        Optional<WindowCall.Bounds> bounds = boundsOf(call.getOperands());
        if (time < 0 || bounds.isEmpty()) {
            return Optional.empty();
        }
        WindowCall window = WindowCall.of(
                "TIME_BUCKET",
                new SqlIdentifier(input.columns().get(time).name(), call.getParserPosition()),
                bounds.get(),
                call.getParserPosition());
        RexNode start = new RexInputRef(input.columns().size(), key.getType());
        List<RexNode> values = project.getProjects().stream()
                .map(value -> value.equals(key) ? start : value)
                .toList();
        return Optional.of(new WindowedRows(window, project.getInput(), time, values, List.of()))
                .filter(rows -> rows.goesByTime(bucketsOf(window, planning).over(input, time), input));
    }

    /** A bucket is the same function of time wherever it stands, so it follows no calendar. */
    private static PlannedWindows bucketsOf(WindowCall window, Planning planning) {
        return new PlannedWindows(window, planning.zone(), null, false);
    }

    /** Takes the width, the time, and any offset or origin. */
    private static Optional<WindowCall.Bounds> boundsOf(List<RexNode> operands) {
        RexNode width = operands.get(0);
        RexNode third = operands.size() > 2 ? operands.get(2) : null;
        Optional<Duration> offset = third == null ? Optional.of(Duration.ZERO) : TimeTerm.span(third);
        if (width.getType().getSqlTypeName().isYearMonth()) {
            // A window's months count from the epoch.
            long sinceEpoch = ChronoUnit.MONTHS.between(EPOCH, ORIGIN);
            return TimeTerm.constant(width)
                    .map(BigDecimal::intValue)
                    .filter(months -> months > 0 && sinceEpoch % months == 0 && third == null)
                    .map(months -> new WindowCall.Months(months, Duration.ZERO));
        }
        Optional<LocalDateTime> origin = third instanceof RexLiteral literal
                        && literal.getValueAs(Comparable.class) instanceof TimestampString text
                ? Optional.of(LocalDateTime.parse(text.toString().replace(' ', 'T')))
                : offset.map(ORIGIN::plus);
        return TimeTerm.span(width)
                .filter(size -> size.compareTo(Duration.ZERO) > 0)
                .flatMap(size -> origin.map(from -> {
                    Duration shift = Duration.between(EPOCH, from);
                    return new WindowCall.Fixed(size, size, shift.minus(size.multipliedBy(shift.dividedBy(size))));
                }));
    }
}
