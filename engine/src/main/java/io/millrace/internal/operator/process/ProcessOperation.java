package io.millrace.internal.operator.process;

import io.millrace.extension.KeyedFunction;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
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
import io.millrace.row.TextColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operation that calls a user's function.
 *
 * @param right the second input, if the function is a {@link TwoInputFunction}
 * @param states  in the order of their names
 * @param sides the side outputs that the function emits to
 */
public record ProcessOperation(
        KeyedInput input,
        @Nullable KeyedInput right,
        Schema schema,
        KeyedFunction function,
        List<StateSpec> states,
        Map<String, Schema> sides,
        boolean inTimeOrder,
        UpdateRules updates)
        implements RowOperation {
    static final String LATE_RIGHT = "late_right";

    public ProcessOperation {
        if (right != null) {
            checkKeys(input, right);
            if (inTimeOrder && sides.containsKey(LATE_RIGHT)) {
                throw new IllegalArgumentException("The name '" + LATE_RIGHT
                        + "' is taken by the right flow's late rows. Give the side output another.");
            }
        }
    }

    /** The function is shown a key in the left's columns, so every key of the right must fit them. */
    private static void checkKeys(KeyedInput left, KeyedInput right) {
        List<Column> lefts = left.key().stream().map(left.schema()::column).toList();
        List<Column> rights = right.key().stream().map(right.schema()::column).toList();
        if (lefts.size() != rights.size()
                || !IntStream.range(0, lefts.size()).allMatch(i -> holds(lefts.get(i), rights.get(i)))) {
            throw new IllegalArgumentException(
                    "A function over two flows needs keys of the same types, with text no wider on the right, and the left has "
                            + lefts + " where the right has " + rights + ". Map one flow to the other's types first.");
        }
    }

    private static boolean holds(Column left, Column right) {
        return left.type().equals(right.type())
                || (left instanceof TextColumn && left.type().widens(right.type()));
    }

    /** The function may put anything in any column. */
    @Override
    public Traits traits() {
        return new Traits(List.of(), null, updates);
    }

    /** Any function may set a processing timer. */
    @Override
    public boolean needsClock() {
        return true;
    }

    @Override
    public Map<String, Schema> sideOutputs() {
        Map<String, Schema> all = new HashMap<>(sides);
        if (inTimeOrder) {
            all.putAll(LateOutput.sideOutputs(input.schema()));
        }
        if (inTimeOrder && right != null) {
            all.put(LATE_RIGHT, LateOutput.schema(right.schema()));
        }
        return all;
    }

    @Override
    public Identity identity() {
        List<Identity> outputs = sides.keySet().stream()
                .sorted()
                .map(name -> Identity.of("side_output").with("name", name).with("columns", sides.get(name)))
                .toList();
        return Identity.of("process")
                .with("key", key())
                .with(
                        "right",
                        right == null
                                ? null
                                : Identity.of("right_input")
                                        .with("columns", right.schema())
                                        .with("key", right.key()))
                .with("time_order", inTimeOrder)
                .with("states", states.stream().map(StateSpec::identity).toList())
                .with("sides", outputs)
                .with(
                        "updates",
                        updates.any()
                                ? Identity.of("updates")
                                        .with("id", updates.id())
                                        .withSpan("within", updates.latenessNanos())
                                : null);
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        if (right != null) {
            return new TwoInputProcess(context, this, right).inputs();
        }
        return List.of(inTimeOrder ? new TimeOrderProcess(context, this) : new ArrivalOrderProcess(context, this));
    }

    @Override
    public Outline outline(Node node) {
        String kept = Stream.concat(
                        states.stream().map(state -> state.identity().describe()), Stream.of("timers"))
                .collect(Collectors.joining("; "));
        return new Outline(
                "process",
                "calls a function on each row" + (right == null ? "" : " of two flows") + ", in "
                        + (inTimeOrder ? "time" : "arrival") + " order",
                kept + (inTimeOrder ? Outline.AND_WAITING_ROWS : ""),
                "until the function clears them or they expire");
    }

    /** A function can read the watermark, and its timers fire in another way once the input has ended. */
    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return WatermarkEffect.RESULTS;
    }

    @Override
    public SideContent contentOf(Plan.Output side) {
        return right != null && inTimeOrder && side.equals(Plan.Output.side(LATE_RIGHT))
                ? SideContent.LATE_ROWS
                : RowOperation.super.contentOf(side);
    }
}
