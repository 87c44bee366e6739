package io.millrace.sql.internal.type;

import io.millrace.Parameter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * A parameter, as a function without operands. To Calcite and to the compiler it is no constant, so nothing is worked out from its value ahead of the
 * rows. Its name has the parameter's name and type, so that expressions which differ in either are not equal.
 */
public final class ParameterFunction extends NamedFunction {
    private final Parameter<?> parameter;

    public ParameterFunction(Parameter<?> parameter) {
        super(
                (":" + parameter.name().toLowerCase(Locale.ROOT) + " " + parameter.type())
                                .replace('(', ' ')
                                .replace(")", "")
                        + "()",
                call -> SqlTypes.of(parameter.type(), call.getTypeFactory()));
        this.parameter = parameter;
    }

    /** The name of a parameter that some expressions read, if they read any. */
    public static Optional<String> firstIn(List<RexNode> expressions) {
        Deque<RexNode> waiting = new ArrayDeque<>(expressions);
        while (!waiting.isEmpty()) {
            if (waiting.pop() instanceof RexCall call) {
                if (call.getOperator() instanceof ParameterFunction function) {
                    return Optional.of(function.parameter.name());
                }
                waiting.addAll(call.getOperands());
            }
        }
        return Optional.empty();
    }

    public Parameter<?> parameter() {
        return parameter;
    }

    @Override
    public boolean isDeterministic() {
        return false;
    }
}
