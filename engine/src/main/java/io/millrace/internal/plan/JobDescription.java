package io.millrace.internal.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What saved state must agree with: a line for each source, stateful operator and sink, under its name. Filters and
 * maps have no state, so they are no part of it, and may be mended, added or removed. The text is stored in checkpoints
 * and compared, so its wording is part of their format.
 */
public record JobDescription(Map<String, String> parts) {
    private static final Pattern NUMBER_TYPE = Pattern.compile("\\b(decimal\\(\\d+,\\d+\\)|decfloat|int64|float64)");
    private static final Pattern TEXT_TYPE = Pattern.compile("\\btext\\(\\d+\\)");
    private static final Pattern DETAILS = Pattern.compile("(?s)( with |, giving |, as ).*");
    private static final Pattern IDLE = Pattern.compile(", idle after [^,]+");

    public static JobDescription of(Plan plan) {
        Map<String, String> parts = new LinkedHashMap<>();
        for (Node node : plan.nodes()) {
            String what = describe(node);
            if (what != null) {
                parts.put(node.toString(), what);
            }
        }
        return new JobDescription(parts);
    }

    private static @Nullable String describe(Node node) {
        Operation operation = node.operation();
        String state = operation.describe();
        if (state == null) {
            return null;
        }
        if (operation instanceof Operation.Read) {
            return state + ", with " + node.schema();
        }
        String inputs = node.inputs().stream().map(JobDescription::origin).collect(Collectors.joining(" and "));
        if (Node.Role.of(operation) == Node.Role.SINK) {
            return state + " " + inputs + (operation instanceof Operation.Write ? ", as " + node.schema() : "");
        }
        String place = node.placement() == Placement.PARTITIONED ? ", on the workers" : "";
        return state + " of " + inputs + ", giving " + node.schema() + place;
    }

    /** The nearest part at or before a node. */
    private static String origin(Node node) {
        if (node.operation().describe() != null) {
            return node.toString();
        }
        return (node.operation() instanceof Operation.Side side ? side.output().name() + " rows of " : "")
                + origin(node.input());
    }

    /** Without the sinks, which have no bearing on the operators' state. */
    public JobDescription withoutSinks() {
        Map<String, String> kept = new LinkedHashMap<>(parts);
        kept.keySet().removeIf(name -> name.startsWith(Node.Role.SINK.word() + " "));
        return new JobDescription(kept);
    }

    /**
     * Whether this is a stored job whose columns have been widened. State is then rebuilt, so an operator may compute in another way, but its
     * windows and keys must be the same. So must the columns of a sink that goes on with what it has written, but for their widths.
     */
    public boolean isWidened(JobDescription stored, Set<String> continuedSinks) {
        return outline(continuedSinks)
                .differencesFrom(stored.outline(continuedSinks))
                .isEmpty();
    }

    private JobDescription outline(Set<String> continuedSinks) {
        Map<String, String> outline = new LinkedHashMap<>(parts);
        outline.replaceAll((name, what) -> {
            boolean whole =
                    continuedSinks.stream().anyMatch(sink -> name.equals(Node.Role.SINK.word() + " '" + sink + "'"));
            String kept = whole ? what : DETAILS.matcher(what).replaceFirst("");
            return TEXT_TYPE
                    .matcher(NUMBER_TYPE.matcher(kept).replaceAll("number"))
                    .replaceAll("text");
        });
        return new JobDescription(outline);
    }

    /**
     * A clause for each part that is not as it was in a stored job. A source may gain an idle time: its journal has no quiet times so far,
     * so that changes nothing that has been.
     */
    public List<String> differencesFrom(JobDescription stored) {
        List<String> differences = new ArrayList<>();
        stored.parts.forEach((name, was) -> {
            String is = parts.get(name);
            if (is == null) {
                differences.add("the " + name + " is gone");
            } else if (!is.equals(was) && !IDLE.matcher(is).replaceFirst("").equals(was)) {
                differences.add("the " + name + " was [" + was + "], and is now [" + is + "]");
            }
        });
        parts.keySet().stream()
                .filter(name -> !stored.parts.containsKey(name))
                .forEach(name -> differences.add("the " + name + " is new"));
        return differences;
    }
}
