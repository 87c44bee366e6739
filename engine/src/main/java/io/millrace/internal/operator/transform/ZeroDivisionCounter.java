package io.millrace.internal.operator.transform;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.batch.Dividing;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Node;
import org.jspecify.annotations.Nullable;

/** Counts the rows in which one operator's function has divided by zero, and warns at the first. */
public final class ZeroDivisionCounter {

    private final Stage stage;
    private final Dividing function;
    private final Counter rows;
    private boolean warned;

    private ZeroDivisionCounter(Stage stage, Node node, Dividing function) {
        this.stage = stage;
        this.function = function;
        this.rows = stage.counter(node, Counter.Measure.DIVIDED_BY_ZERO);
    }

    /** What to run after a filter or mapper has been used. */
    public static Runnable counting(Stage stage, Node node, @Nullable Object function) {
        return function instanceof Dividing dividing && dividing.divides()
                ? new ZeroDivisionCounter(stage, node, dividing)::collect
                : () -> {};
    }

    private void collect() {
        long more = function.takeZeroDivisions();
        rows.add(more);
        if (more > 0 && !warned) {
            warned = true;
            stage.warnOnce(Diagnostic.ofRun(
                    Diagnostic.Kind.DOUBTFUL_RESULTS,
                    "A division by zero has given null. Such rows are counted when the run ends."));
        }
    }
}
