package io.millrace.internal.stage;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.operator.Fork;
import io.millrace.internal.operator.JunctionInput;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.PeerChannel;
import io.millrace.internal.operator.SideOperator;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.rank.SortOperator;
import io.millrace.internal.operator.rank.TopOperator;
import io.millrace.internal.operator.rank.UpdatingTopOperator;
import io.millrace.internal.operator.source.SourceOperator;
import io.millrace.internal.operator.transform.FilterOperator;
import io.millrace.internal.operator.transform.MapOperator;
import io.millrace.internal.operator.transform.UnionOperator;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Creates the operators of one stage from the plan's nodes, and connects each to those after it. */
final class StageBuilder {
    private final Plan plan;
    private final Stage stage;
    private final @Nullable PeerValues peerValues;
    private final Map<Plan.Edge, OperatorInput> crossings;
    private final Map<Node, IntFunction<OperatorInput>> built = new HashMap<>();

    /** {@code crossings} has, for each edge to an operator in another stage, the input that stands for it. */
    StageBuilder(Plan plan, Stage stage, @Nullable PeerValues peerValues, Map<Plan.Edge, OperatorInput> crossings) {
        this.peerValues = peerValues;
        this.plan = plan;
        this.stage = stage;
        this.crossings = crossings;
    }

    /** Registers an operator that the caller has created. */
    void put(Node node, OperatorInput input) {
        built.put(node, port -> input);
    }

    /** The input at the end of an edge, with the operators behind it made on first use. */
    OperatorInput input(Plan.Edge edge) {
        IntFunction<OperatorInput> ports = built.get(edge.to());
        if (ports == null) {
            ports = build(edge.to());
            built.put(edge.to(), ports);
        }
        OperatorInput input = ports.apply(edge.port());
        boolean showsOrder = edge.to().inputs().size() > 1 || edge.to().operation() instanceof Operation.Write;
        return showsOrder ? new JunctionInput(stage, edge.from().schema(), input) : input;
    }

    SourceOperator source(Node node, Operation.Read read, TextDictionary dictionary) {
        return new SourceOperator(stage, node, read.time(), dictionary, output -> output(node, output));
    }

    private OperatorInput output(Node node, Plan.Output output) {
        List<Plan.Edge> edges = plan.edgesFrom(node, output);
        List<OperatorInput> readers = edges.stream()
                .map(edge -> crossings.containsKey(edge) ? crossings.get(edge) : input(edge))
                .toList();
        if (readers.size() <= 1) {
            return readers.isEmpty() ? OperatorInput.NONE : readers.get(0);
        }
        // The rows of a side output are those of the node that reads it.
        return new Fork(stage, node, output.isSide() ? edges.get(0).to().schema() : node.schema(), readers);
    }

    private IntFunction<OperatorInput> build(Node node) {
        try {
            if (node.operation() instanceof KeyedOperation keyed) {
                return keyed.create(context(node))::get;
            }
            if (node.operation() instanceof Operation.Union) {
                return new UnionOperator(stage, node, output(node, Plan.Output.ROWS))::input;
            }
            OperatorInput operator = operator(node);
            return port -> operator;
        } catch (RuntimeException e) {
            throw OperatorFailure.in(node, e);
        }
    }

    private OperatorContext context(Node node) {
        PeerChannel peers =
                peerValues != null && getsSourcesBatches(node) ? peerValues.peersOf(node, stage.worker()) : null;
        return new OperatorContext(stage, node, peers, output -> output(node, output));
    }

    /** Whether only filters lie between a source and a node, and no branch. Elsewhere workers may cut the same rows into different batches. */
    private boolean getsSourcesBatches(Node node) {
        if (node.inputs().size() != 1
                || plan.edgesFrom(node.input(), Plan.Output.ROWS).size() != 1) {
            return false;
        }
        Operation before = node.input().operation();
        return before instanceof Operation.Read
                || (before instanceof Operation.Filter && getsSourcesBatches(node.input()));
    }

    private OperatorInput operator(Node node) {
        Operation operation = node.operation();
        if (operation instanceof Operation.Filter filter) {
            return new FilterOperator(stage, node, filter.filter(), output(node, Plan.Output.ROWS));
        } else if (operation instanceof Operation.Transform transform) {
            return new MapOperator(stage, node, transform.mapper(), output(node, Plan.Output.ROWS));
        } else if (operation instanceof Operation.Top top) {
            return node.traits().updates().any()
                    ? new UpdatingTopOperator(context(node), top)
                    : new TopOperator(context(node), top);
        } else if (operation instanceof Operation.Sort sort) {
            return new SortOperator(context(node), sort);
        } else if (operation instanceof Operation.Side) {
            return new SideOperator(stage, node, output(node, Plan.Output.ROWS));
        }
        throw new IllegalStateException(node + " takes no rows");
    }
}
