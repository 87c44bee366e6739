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
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.row.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The operation that calls a user's function.
 *
 * @param states in the order of their names
 * @param sides the side outputs that the function emits to
 */
public record ProcessOperation(
        KeyedInput input,
        Schema schema,
        KeyedFunction function,
        List<StateSpec> states,
        Map<String, Schema> sides,
        boolean inTimeOrder)
        implements RowOperation {

    /** The function may put anything in any column. */
    @Override
    public Traits traits() {
        return Traits.NONE;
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
                .with("time_order", inTimeOrder)
                .with("states", states.stream().map(StateSpec::identity).toList())
                .with("sides", outputs);
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        return List.of(inTimeOrder ? new TimeOrderProcess(context, this) : new ArrivalOrderProcess(context, this));
    }

    @Override
    public Outline outline(Node node) {
        String kept = Stream.concat(
                        states.stream().map(state -> state.identity().describe()), Stream.of("timers"))
                .collect(Collectors.joining("; "));
        return new Outline(
                "process",
                "calls a function on each row, in " + (inTimeOrder ? "time" : "arrival") + " order",
                kept + (inTimeOrder ? Outline.AND_WAITING_ROWS : ""),
                "until the function clears them or they expire");
    }

    /** A function can read the watermark, and its timers fire in another way once the input has ended. */
    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return WatermarkEffect.RESULTS;
    }
}
