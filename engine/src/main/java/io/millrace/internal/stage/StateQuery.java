package io.millrace.internal.stage;

import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.plan.Node;
import io.millrace.internal.row.RowValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks every stage what a node keeps for a key. Only the stage that owns the key finds anything. Any thread may use it. */
public final class StateQuery {
    private final Node node;
    private final Batch keyRow;
    private final List<Found> found = Collections.synchronizedList(new ArrayList<>());
    private volatile @Nullable RuntimeException failure;

    /** A row of some part of the state, by column name. */
    public record Found(String part, Map<String, @Nullable Object> values) {}

    /** {@code keyRow} is a row of the node's first input, in which the key's columns are set. */
    public StateQuery(Node node, Batch keyRow) {
        this.node = node;
        this.keyRow = keyRow;
    }

    /** Runs the query on one stage. A failure goes to whoever asked, and stops the engine only if it may have left state half changed. */
    void putTo(Stage stage) {
        StateInspector inspector = stage.inspector(node);
        if (inspector == null) {
            return;
        }
        try {
            inspector.inspect(keyRow, (part, row) -> found.add(new Found(part, RowValues.of(row))));
        } catch (OperatorFailure e) {
            throw e;
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    /** To be asked once the collector has passed the query. */
    public List<Found> answer() {
        RuntimeException cause = failure;
        if (cause != null) {
            throw new MillraceException(Message.of("The state of the {} cannot be shown. {}", node, cause), cause);
        }
        return List.copyOf(found);
    }
}
