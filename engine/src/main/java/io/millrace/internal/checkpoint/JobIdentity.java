package io.millrace.internal.checkpoint;

import io.millrace.internal.legacy.Version1Job;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Placement;
import io.millrace.internal.plan.Plan;
import io.millrace.row.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The job that saved state belongs to. Filters and maps have no state, so they are only in the {@link Lineage} of its parts, and may be changed, added or removed.
 *
 * @param parts the identity of each source, stateful operator and sink, by the name that {@link Node#toString} gives it
 */
public record JobIdentity(Map<String, Identity> parts) {
    /** The properties that follow from the types of columns, or say what is computed from them. Widening may change these. */
    private static final Set<String> COMPUTED =
            Set.of("columns", "aggregates", "histories", "states", "sides", "right", "partitioned");

    /** The job as it begins with no state. */
    public static JobIdentity of(Plan plan) {
        return of(plan, null);
    }

    /** The job as it goes on from a checkpoint, which has a say in {@linkplain CollectedNodes where its operators run}. */
    public static JobIdentity of(Plan plan, @Nullable Manifest stored) {
        return storedIn(plan, stored).continuedBy(plan);
    }

    /** The job of a checkpoint, under the names that a plan has for its parts today. Without a checkpoint it has no parts. */
    public static JobIdentity storedIn(Plan plan, @Nullable Manifest stored) {
        return stored == null ? new JobIdentity(Map.of()) : new StrayJoins(plan, stored).job();
    }

    /** The job of a plan that goes on from this one's state, and so has its history. */
    public JobIdentity continuedBy(Plan plan) {
        Set<Node> collected = CollectedNodes.after(plan, this).nodes();
        long upgrades = upgrades();
        Map<String, Identity> next = new LinkedHashMap<>();
        for (Node node : plan.nodes()) {
            Operation operation = node.operation();
            if (operation.identity() != null) {
                List<Identity> inputs =
                        node.inputs().stream().map(JobIdentity::origin).toList();
                Identity part = Identity.of(node.role().word())
                        .with("operation", operation.identity())
                        .with("inputs", inputs)
                        .with("columns", operation instanceof Operation.WriteRejects ? null : node.schema())
                        .with("partitioned", node.placement() == Placement.PARTITIONED && !collected.contains(node));
                long partialUntil = Lineage.partialUntil(parts.get(node.toString()));
                next.put(
                        node.toString(),
                        Lineage.of(plan, node)
                                .withHistory(partialUntil, upgrades)
                                .addTo(part));
            }
        }
        return new JobIdentity(next);
    }

    /** How many upgrades it has been through. State from before the last is of no use to it, even where the parts look alike. */
    public long upgrades() {
        return parts.values().stream()
                .flatMap(part -> Lineage.in(part).stream())
                .mapToLong(Lineage::upgrades)
                .max()
                .orElse(0);
    }

    /** The last event time whose results a sink is not to get, since they may be partial. */
    public long withheldUntil(Node sink) {
        return Stream.concat(Stream.of(sink), sink.inputParts().stream())
                .mapToLong(part -> Lineage.partialUntil(parts.get(part.toString())))
                .max()
                .orElseThrow();
    }

    /** Whether a stored part ran on the workers. */
    public static boolean isPartitioned(Identity part) {
        return Version1Job.sentenceOf(part)
                .map(sentence -> sentence.endsWith(", on the workers"))
                .orElse(part.properties().containsKey("partitioned"));
    }

    /** The nearest part at or before a node. */
    private static Identity origin(Node node) {
        if (node.operation().identity() != null) {
            return Identity.of("input").with("role", node.role().word()).with("name", node.name());
        }
        return node.operation() instanceof Operation.Side side
                ? Identity.of("side_input").with("output", side.output().name()).with("of", origin(node.input()))
                : origin(node.input());
    }

    /** One of the {@link #parts}, in words for people. */
    public static String describe(Identity part) {
        return Version1Job.sentenceOf(part).orElseGet(part::describe);
    }

    /** Without the sinks, which have no bearing on the operators' state. */
    public JobIdentity withoutSinks() {
        Map<String, Identity> kept = new LinkedHashMap<>(parts);
        kept.values().removeIf(part -> part.kind().equals(Node.Role.SINK.word()));
        return new JobIdentity(kept);
    }

    /** A clause for people about each part that is not as it was in a stored job. With none, this job can take over that one's state. */
    public List<String> differencesFrom(JobIdentity stored) {
        List<String> differences = new ArrayList<>();
        stored.parts.forEach((name, was) -> {
            Identity is = parts.get(name);
            if (is == null) {
                differences.add("the " + name + " is gone");
            } else if (!isSame(is, was)) {
                differences.add("the " + name + " " + change(is, was));
            }
        });
        parts.keySet().stream()
                .filter(name -> !stored.parts.containsKey(name))
                .forEach(name -> differences.add("the " + name + " is new"));
        return differences;
    }

    /**
     * Whether this is a stored job whose columns have been widened. State is then rebuilt, so an operator may compute in another way, but
     * its windows and keys must be the same. A sink that adds to what it has written must keep its columns, apart from their widths.
     */
    public boolean isWidened(JobIdentity stored, Set<String> continuedSinks) {
        for (Map.Entry<String, Identity> was : stored.parts.entrySet()) {
            Identity is = parts.get(was.getKey());
            boolean whole = continuedSinks.stream().map(Node.Role.SINK::quote).anyMatch(was.getKey()::equals);
            UnaryOperator<String> ofSentence = sentence -> Version1Job.outline(sentence, whole);
            if (is == null || !matches(is, was.getValue(), part -> outline(part, whole), ofSentence)) {
                return false;
            }
        }
        return parts.size() == stored.parts.size();
    }

    /**
     * Compares some aspect of a running part and a stored one. A source may gain an idle time: its journal records no quiet times so far,
     * so that changes no earlier result.
     */
    private static boolean matches(
            Identity is, Identity was, UnaryOperator<Identity> aspect, UnaryOperator<String> aspectOfSentence) {
        Optional<String> sentence = Version1Job.sentenceOf(was).map(aspectOfSentence);
        return Stream.of(is, is.map((name, value) -> name.equals("idle") ? null : value))
                .anyMatch(part -> sentence.isPresent()
                        ? sentence.get().equals(aspectOfSentence.apply(Version1Job.write(part)))
                        : aspect.apply(Lineage.strip(part)).equals(aspect.apply(Lineage.strip(was))));
    }

    /** Whether a running part can take over the state of a stored one. */
    public static boolean isSame(Identity is, Identity was) {
        return matches(is, was, part -> part, sentence -> sentence);
    }

    /** How a part differs from a stored one, as a clause that follows its name. */
    public static String change(Identity is, Identity was) {
        // The words leave some data out, such as the places in a slot.
        boolean readAlike = describe(was).equals(describe(is));
        return "was [" + (readAlike ? Lineage.strip(was) : describe(was)) + "], and is now ["
                + (readAlike ? Lineage.strip(is) : describe(is)) + "]";
    }

    private static Identity outline(Identity part, boolean whole) {
        return part.map((name, value) -> !whole && COMPUTED.contains(name) ? null : withoutWidth(value));
    }

    /** A property's value, with no more of a column's type than widening leaves as it is. */
    public static Object withoutWidth(Object value) {
        if (!(value instanceof ColumnType type)) {
            return value;
        }
        return switch (type.family()) {
            case INT64, FLOAT64, DECIMAL -> "number";
            default -> type.family().name();
        };
    }
}
