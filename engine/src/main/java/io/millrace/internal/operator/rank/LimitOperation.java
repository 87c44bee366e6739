package io.millrace.internal.operator.rank;

import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.row.Schema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The operation that leaves out the first rows of a flow, gives so many of the next, and then ends the flow. */
public record LimitOperation(KeyedInput input, long skipped, long count) implements RowOperation {
    public LimitOperation {
        if (skipped < 0 || count < 0) {
            throw new IllegalArgumentException(
                    "limit takes no negative number, and has " + count + " rows after " + skipped + ".");
        }
    }

    /** The nearest limits before a node, if each way from a source to it leads through one. */
    public static Optional<Set<Node>> bounding(Node node) {
        Set<Node> limits = new HashSet<>();
        Set<Node> seen = new HashSet<>();
        for (Deque<Node> open = new ArrayDeque<>(List.of(node)); !open.isEmpty(); ) {
            Node next = open.pop();
            if (next.operation() instanceof LimitOperation) {
                limits.add(next);
            } else if (next.inputs().isEmpty()) {
                return Optional.empty();
            } else {
                next.inputs().stream().filter(seen::add).forEach(open::push);
            }
        }
        return Optional.of(limits);
    }

    @Override
    public Schema schema() {
        return input.schema();
    }

    @Override
    public boolean inTimeOrder() {
        return false;
    }

    @Override
    public boolean freesStateAtWatermarks() {
        return false;
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return WatermarkEffect.NONE;
    }

    @Override
    public Identity identity() {
        return Identity.of("limit").with("count", count).with("skipped", skipped == 0 ? null : skipped);
    }

    @Override
    public Outline outline(Node node) {
        return new Outline("limit", identity().describe(), "a count of its rows", Expiry.life(null));
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        return List.of(new Limiter(context, skipped, count));
    }
}
