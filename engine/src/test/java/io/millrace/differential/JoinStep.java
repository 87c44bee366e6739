package io.millrace.differential;

import io.millrace.Join;
import io.millrace.KeyedFlow;
import io.millrace.KeyedResults;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.time.Duration;
import java.util.List;

/** Adds a random as-of, table or interval join, with another branch or between two filters of one. */
final class JoinStep {
    private final JobDraft job;
    private final Dice dice;
    private final Branch left;
    private final Branch right;
    private final String prefix;
    private final StringBuilder words = new StringBuilder();
    private int fanOut = 1;

    private JoinStep(JobDraft job, Branch left, Branch right) {
        this.job = job;
        this.dice = job.dice();
        this.left = left;
        this.right = right;
        this.prefix = job.newName("r") + "_";
    }

    static Branch add(JobDraft job, Branch input, List<Branch> earlier) {
        Dice dice = job.dice();
        List<String> key = input.nextKey(dice);
        List<Branch> partners = earlier.stream()
                .filter(other -> !other.equals(input) && !other.flow().canUpdate())
                .filter(other -> key.stream()
                        .allMatch(column -> isJoinable(input.schema().column(column), other.schema())))
                .toList();
        if (!partners.isEmpty() && dice.percent(80)) {
            return new JoinStep(job, input, dice.pick(partners)).on(key);
        }
        if (dice.percent(15)) {
            return new JoinStep(job, input, input).on(key);
        }
        return new JoinStep(job, RowSteps.filter(job, input), RowSteps.filter(job, input)).on(key);
    }

    private static boolean isJoinable(Column column, Schema other) {
        return other.has(column.name())
                && (column instanceof TextColumn
                        || column.type().equals(other.column(column.name()).type()));
    }

    private Branch on(List<String> key) {
        // Rows of one time all pair with one another, which would be too many.
        boolean intervalIsQuick = !(left.bunched() || right.bunched()) || left.rows() * right.rows() < 1_000_000;
        int kind = dice.between(0, intervalIsQuick ? 9 : 5);
        Join join = kind < 4 ? asOf() : kind < 6 ? table(key) : interval();
        JobDraft.Described<KeyedFlow> keyedRight = job.keyBy(right, key, kind < 6 ? 35 : 0);
        KeyedResults flow = left.keyBy(key).join(keyedRight.value(), join.prefix(prefix));
        Branch results = new Branch(
                job.step(left, "join " + right.name() + " " + keyedRight.words() + " " + words),
                flow,
                left.rows() * fanOut,
                key,
                left.bunched() || fanOut > 1,
                left.rankable());
        job.maybeSinkSide(results, "late");
        job.maybeSinkSide(results, "late_right");
        return results;
    }

    private Join asOf() {
        Join join = Join.asOf();
        words.append("as of");
        if (dice.percent(35)) {
            join = join.strictlyBefore();
            words.append(" strict");
        }
        if (dice.percent(40)) {
            Duration tolerance =
                    dice.percent(15) ? Duration.ZERO : job.span(job.shape().keys() * 10L);
            join = join.tolerance(tolerance);
            words.append(" tolerance ").append(tolerance);
        }
        return join;
    }

    private Join table(List<String> key) {
        words.append("table");
        if (right.schema().has("buy") && !key.contains("buy") && dice.percent(60)) {
            words.append(" deleted when buy");
            return Join.table().deletedWhen("buy");
        }
        return Join.table();
    }

    private Join interval() {
        fanOut = left.fanOut();
        Duration width = dice.percent(15) ? Duration.ZERO : job.span(2L * fanOut);
        Duration low = dice.percent(25) ? Duration.ZERO : job.shape().steps(dice.between(-2 * fanOut, 4));
        Join join = Join.interval(low, low.plus(width));
        words.append("interval ").append(low).append(" to ").append(low.plus(width));
        if (dice.percent(45)) {
            join = join.leftOuter();
            words.append(" left outer");
        }
        if (dice.percent(30)) {
            long salt = dice.anyLong();
            join = join.where(row -> {
                List<Column> columns = row.schema().columns();
                return Cells.percentile(row, columns.get(columns.size() - 1), salt + row.time()) < 60;
            });
            words.append(" where 60% by the last column and row time");
        }
        return join;
    }
}
