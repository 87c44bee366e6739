package io.millrace.internal.plan;

import io.millrace.internal.parameter.DeclaredParameters;
import io.millrace.internal.parameter.ParameterReader;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The nodes of a pipeline, each after its inputs. One thread builds it; an engine takes a {@link #copy}. */
public final class Plan {
    private static final int MAX_NAME_CHARS = 1024;

    private final List<Node> nodes = new ArrayList<>();
    private final Map<Node, Node> substitutes = new HashMap<>();
    private final DeclaredParameters parameters = new DeclaredParameters();
    private final Set<String> generatedNames = new HashSet<>();
    /** By operation, so that the copies of a node have its fingerprint. */
    private final IdentityHashMap<Operation, String> fingerprints = new IdentityHashMap<>();

    private @Nullable UpgradeRequest upgrade;

    /** Leaves out the steps without state whose only use was to have a {@linkplain #substitute substitute}. */
    public Plan copy() {
        Plan copy = withoutNodes();
        Set<Node> read = new HashSet<>();
        for (int i = nodes.size() - 1; i >= 0; i--) {
            Node node = nodes.get(i);
            Operation operation = node.operation();
            boolean isStateless = operation.isRowByRow()
                    || operation instanceof Operation.Union
                    || operation instanceof Operation.Sort;
            if (read.contains(node) || !isStateless || !substitutes.containsKey(node)) {
                copy.nodes.add(node);
                read.addAll(node.inputs());
            }
        }
        Collections.reverse(copy.nodes);
        return copy;
    }

    /** The plan of some of its nodes, and all that is upstream of them. */
    public Plan upstreamOf(Collection<Node> last) {
        Set<Node> wanted = new HashSet<>(last);
        for (int i = nodes.size() - 1; i >= 0; i--) {
            if (wanted.contains(nodes.get(i))) {
                wanted.addAll(nodes.get(i).inputs());
            }
        }
        Plan part = withoutNodes();
        nodes.stream().filter(wanted::contains).forEach(part.nodes::add);
        return part;
    }

    private Plan withoutNodes() {
        Plan empty = new Plan();
        empty.parameters.copyFrom(parameters);
        empty.generatedNames.addAll(generatedNames);
        empty.fingerprints.putAll(fingerprints);
        empty.upgrade = upgrade;
        return empty;
    }

    /** A copy that may take over the directory of another job. */
    public Plan upgrading(UpgradeRequest request) {
        Plan copy = copy();
        copy.upgrade = request;
        return copy;
    }

    public Optional<UpgradeRequest> upgrade() {
        return Optional.ofNullable(upgrade);
    }

    /** Notes a text that stands for a step's code, or for where a sink writes. */
    public void fingerprint(Node node, String text) {
        fingerprints.put(node.operation(), text);
    }

    public @Nullable String fingerprintOf(Node node) {
        return fingerprints.get(node.operation());
    }

    /** Whether a node's name is from {@link #freeName}, and so changes when other steps come or go. */
    public boolean hasGeneratedName(Node node) {
        return node.role() == Node.Role.OPERATOR && generatedNames.contains(node.name());
    }

    /** The node that gives another's rows in a different form. It is made once, however many read it. */
    public Node substitute(Node original, Supplier<Node> make) {
        Node known = substitutes.get(original);
        Node substitute = known != null ? known : make.get();
        substitutes.put(original, substitute);
        return substitute;
    }

    public Node add(String name, Operation operation, List<Node> inputs, Schema schema, Traits traits) {
        checkName(name);
        if (!nodes.containsAll(inputs)) {
            throw new IllegalArgumentException("Flows of different pipelines cannot be joined.");
        }
        if (operation.isRowByRow() && inputs.get(0).traits().updates().repeatsRows()) {
            ParameterReader.refuseForRepeatedRows(
                    operation instanceof Operation.Filter filter
                            ? filter.filter()
                            : operation instanceof Operation.Transform map ? map.mapper() : operation);
        }
        Node node = new Node(name, operation, inputs, schema, traits);
        if (isTaken(node.role(), name)) {
            throw new IllegalArgumentException("The pipeline already has the " + node + ". Choose another name.");
        }
        nodes.add(node);
        return node;
    }

    /** Checks a name that a user chose and that will be stored. */
    public static void checkName(String name) {
        if (name.isBlank() || name.length() > MAX_NAME_CHARS) {
            throw new IllegalArgumentException("A name must have 1 to " + MAX_NAME_CHARS + " characters.");
        }
    }

    /** A name for an operator that was given none: {@code window}, then {@code window-2}, and so on. */
    public String freeName(String kind) {
        String name = kind;
        for (int n = 2; isTaken(Node.Role.OPERATOR, name); n++) {
            name = kind + "-" + n;
        }
        generatedNames.add(name);
        return name;
    }

    private boolean isTaken(Node.Role role, String name) {
        return nodes.stream().anyMatch(node -> node.name().equals(name) && node.role() == role);
    }

    public List<Node> nodes() {
        return nodes;
    }

    public DeclaredParameters parameters() {
        return parameters;
    }

    /** The schema of each source, by name. */
    public Map<String, Schema> sourceSchemas() {
        Map<String, Schema> schemas = new LinkedHashMap<>();
        nodes.stream()
                .filter(node -> node.operation() instanceof Operation.Read)
                .forEach(node -> schemas.put(node.name(), node.schema()));
        return schemas;
    }

    /** The edges that leave a node by one of its outputs, in the order in which they are served. */
    public List<Edge> edgesFrom(Node node, Output output) {
        List<Edge> edges = new ArrayList<>();
        for (Node reader : nodes) {
            for (int port = 0; port < reader.inputs().size(); port++) {
                if (reader.inputs().get(port).equals(node)
                        && Output.readBy(reader).equals(output)) {
                    edges.add(new Edge(node, reader, port));
                }
            }
        }
        return edges;
    }

    /** Whether a node, or any after it, does something when the watermark moves. */
    public boolean needsWatermarks(Node node) {
        Operation operation = node.operation();
        if (operation.isRowByRow() || operation instanceof Operation.Union) {
            return edgesFrom(node, Output.ROWS).stream().anyMatch(edge -> needsWatermarks(edge.to()));
        }
        return node.role() != Node.Role.SINK;
    }

    public boolean needsClock() {
        return nodes.stream().anyMatch(node -> node.operation().needsClock());
    }

    /** What a node can give. */
    public record Output(String name, boolean isSide) {
        public static final Output ROWS = new Output("rows", false);
        public static final Output REJECTS = new Output("rejects", false);
        public static final Output LATE = side("late");

        public static Output side(String name) {
            return new Output(name, true);
        }

        static Output readBy(Node reader) {
            if (reader.operation() instanceof Operation.Side side) {
                return side.output();
            }
            return reader.operation() instanceof Operation.WriteRejects ? REJECTS : ROWS;
        }
    }

    /** The way from one node to one input of another. */
    public record Edge(Node from, Node to, int port) {}
}
