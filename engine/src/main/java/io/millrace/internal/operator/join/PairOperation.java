package io.millrace.internal.operator.join;

import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.correction.CorrectionOperation;
import io.millrace.internal.operator.correction.GivesChanges;
import io.millrace.internal.operator.join.JoinRule.Timing;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.SideContent;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The plan's description of a {@link PairJoin}.
 *
 * @param join its inputs, and the columns of a pair
 */
public record PairOperation(JoinOperation join, JoinRule.Pairs rule, Schema schema)
        implements KeyedOperation, GivesChanges {
    /** The operation for a rule. Inner and left outer intervals of final rows have one of their own, which is quicker. */
    public static KeyedOperation of(JoinOperation join, JoinRule.Pairs rule) {
        PairOperation general = new PairOperation(join, rule, resultsOf(join, rule));
        boolean isPlain = rule.gives().pairs() && !rule.gives().rightAlone() && !general.readsUpdates();
        if (rule.timing() == Timing.INTERVAL && isPlain) {
            return join;
        }
        general.check();
        return general;
    }

    private static Schema resultsOf(JoinOperation join, JoinRule.Pairs rule) {
        Schema left = join.left().schema();
        String flag = rule.flag();
        return rule.gives().pairs()
                ? join.schema()
                : flag == null
                        ? left
                        : Schema.builder().keepAll(left).bool(flag).build();
    }

    private void check() {
        if (rule.timing() == Timing.ALL
                && (join.left().ttl() != null || join.right().ttl() != null)) {
            throw new IllegalArgumentException(
                    "A join of all pairs takes no TTL. Use within(low, high) to let its rows go.");
        }
        for (int i = 0; rule.gives().rightAlone() && i < key().size(); i++) {
            Column left = join.left().schema().column(key().get(i));
            Column right = join.right().schema().column(join.right().key().get(i));
            if (right.type().precision() > left.type().precision()) {
                throw new IllegalArgumentException("A right row with no partner has its key in the left's columns, and "
                        + left + " is narrower than " + right + ". Map the left's to the wider type first.");
            }
        }
    }

    static UpdateRules updatesOf(KeyedInput input) {
        return input.node().traits().updates();
    }

    /** Whether an input's rows can change however old they are, and so count as having no time. The other's could otherwise never be freed. */
    boolean isLasting(KeyedInput input) {
        return rule.timing() == Timing.ALL
                && rule.isBounded()
                && updatesOf(input).latenessNanos() == Long.MAX_VALUE;
    }

    /** How far behind its watermark an input's rows can change. */
    long horizonOf(KeyedInput input) {
        return isLasting(input) ? 0 : updatesOf(input).latenessNanos();
    }

    boolean readsUpdates() {
        return updatesOf(join.left()).any() || updatesOf(join.right()).any();
    }

    /** Whether a row with no partner is given at once. */
    boolean isEager() {
        return rule.timing() == Timing.ALL || readsUpdates();
    }

    /** Whether left rows wait for the end of the right input. Changes do not, and are given as they come. */
    public boolean waitsForTable() {
        return rule.timing() == Timing.LOOKUP && !readsUpdates();
    }

    boolean retracts() {
        return readsUpdates()
                || (isEager() && (rule.gives().leftAlone() || rule.gives().rightAlone()));
    }

    @Override
    public List<String> key() {
        return join.key();
    }

    @Override
    public Traits traits() {
        long horizon = Math.max(horizonOf(join.left()), horizonOf(join.right()));
        return retracts() ? new Traits(List.of(), null, UpdateRules.ofWholeRows(horizon)) : join.traits();
    }

    @Override
    public boolean takesChanges() {
        return true;
    }

    @Override
    public boolean seesAllKeys() {
        return true;
    }

    /** Changes are made in the collector. */
    @Override
    public boolean needsOneThread() {
        return retracts();
    }

    @Override
    public boolean waitsForWatermark() {
        return rule.timing() == Timing.INTERVAL && !isEager();
    }

    @Override
    public boolean freesStateAtWatermarks() {
        return rule.isBounded();
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return waitsForTable() ? WatermarkEffect.TIMING : WatermarkEffect.RESULTS;
    }

    @Override
    public Map<String, Schema> sideOutputs() {
        Map<String, Schema> sides = new HashMap<>(join.sideOutputs());
        if (retracts()) {
            sides.put(CorrectionOperation.CHANGES, schema);
        }
        return sides;
    }

    @Override
    public SideContent contentOf(Plan.Output side) {
        return side.name().equals(CorrectionOperation.CHANGES) ? SideContent.RESULTS : SideContent.LATE_ROWS;
    }

    @Override
    public Identity identity() {
        return join.identity()
                .with("left_updates", updatesOf(join.left()).any())
                .with("right_updates", updatesOf(join.right()).any());
    }

    @Override
    public Outline outline(Node node) {
        String does = rule.identity().describe() + ", with the right by "
                + join.right().key();
        if (waitsForTable()) {
            return new Outline(
                    "join",
                    does,
                    "the right rows, and the left rows that come before their end",
                    "until the left input ends");
        }
        return new Outline(
                "join",
                does,
                "the rows of both sides",
                rule.isBounded() ? "until the watermark passes their interval" : "until the other input ends");
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        JoinOperator operator = new PairJoin(context, this);
        return List.of(operator.left, operator.right);
    }
}
