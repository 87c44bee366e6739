package io.millrace;

import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowValues;
import io.millrace.internal.stage.StateQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a caller's question about a key into the form that the stages take. */
final class StateQueries {
    private StateQueries() {}

    static StateQuery about(List<Node> nodes, String operator, @Nullable Object... key) {
        List<Node> keyed = nodes.stream()
                .filter(node -> node.operation() instanceof Operation.Keyed)
                .toList();
        Node node = keyed.stream()
                .filter(candidate -> candidate.name().equals(operator))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no keyed operator '" + operator + "'. The keyed operators are "
                                + keyed.stream().map(Node::name).toList() + "."));
        List<String> columns = ((Operation.Keyed) node.operation()).key();
        if (key.length != columns.size()) {
            throw new IllegalArgumentException("The key of the " + node + " is " + columns + ", so give "
                    + columns.size() + " values, not " + key.length + ".");
        }
        RowLayout layout = node.input().layout();
        RowFiller filler = new RowFiller(layout, 1);
        for (int i = 0; i < key.length; i++) {
            Object value = key[i];
            if (value != null) {
                RowValues.set(filler, layout.schema().column(columns.get(i)), value);
            }
        }
        filler.end();
        return new StateQuery(node, filler.batch());
    }
}
