package io.millrace.internal.upgrade;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Lineage;
import io.millrace.internal.entry.Widening;
import io.millrace.internal.legacy.Version1Job;
import io.millrace.internal.operator.window.WindowOperation;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Placement;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Gives each part of a plan its {@link Verdict}. A part is unchanged only if all that is upstream of it is too. */
final class PartComparison {
    private final JobIdentity running;
    private final JobIdentity stored;
    private final Map<Node, String> matches;
    private final Map<String, Schema> storedSchemas;
    private final JournalGaps gaps;
    private final boolean heedsNames;
    private final FutureDates futureDates;
    private final Map<Node, Growth> growths = new HashMap<>();
    private final Map<Node, Verdict> verdicts = new LinkedHashMap<>();

    /** {@code heedsNames} says whether the steps that the caller has named count as changed. */
    PartComparison(
            JobIdentity running,
            JobIdentity stored,
            Map<Node, String> matches,
            Map<String, Schema> storedSchemas,
            JournalGaps gaps,
            boolean heedsNames) {
        this.running = running;
        this.stored = stored;
        this.matches = matches;
        this.storedSchemas = storedSchemas;
        this.gaps = gaps;
        this.heedsNames = heedsNames;
        List<Node> sources = matches.keySet().stream()
                .filter(part -> part.role() == Node.Role.SOURCE)
                .toList();
        futureDates = new FutureDates(
                sources.stream().mapToLong(gaps::latestRow).reduce(Nanos.BEGINNING, Math::max),
                sources.stream()
                        .mapToLong(gaps::watermark)
                        .filter(time -> time != Nanos.END)
                        .reduce(Nanos.BEGINNING, Math::max));
    }

    /** In the order of the plan. */
    Map<Node, Verdict> verdicts(Plan plan) {
        for (Node node : plan.nodes()) {
            if (node.isPart()) {
                growths.put(node, growthAt(node));
                verdicts.put(node, judge(node));
            }
        }
        return verdicts;
    }

    private Growth growthAt(Node node) {
        Schema schema = storedSchemas.get(node.name());
        if (node.role() == Node.Role.SOURCE) {
            return schema != null && Widening.holds(node.schema(), schema)
                    ? Growth.of(node.schema(), schema)
                    : Growth.NONE;
        }
        return node.inputParts().stream()
                .map(this::growthOf)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private Growth growthOf(Node part) {
        return requireNonNull(growths.get(part));
    }

    private Verdict verdictOf(Node part) {
        return requireNonNull(verdicts.get(part));
    }

    private Verdict judge(Node node) {
        String name = matches.get(node);
        if (name == null) {
            return new Verdict(Verdict.Fate.NEW, "the stored job does not have it");
        }
        Identity was = futureDates.removeFrom(requireNonNull(stored.parts().get(name)));
        Identity is = futureDates.removeFrom(requireNonNull(running.parts().get(node.toString())));
        Lineage lineage = Lineage.in(is).orElseThrow();
        if (heedsNames && lineage.named()) {
            return Verdict.changed("it, or a step just before it, was named as changed");
        }
        for (Node input : node.inputParts()) {
            // Rejects are journaled as they are, whatever their source makes of its rows.
            boolean matters = !matches.containsKey(input) || !(node.operation() instanceof Operation.WriteRejects);
            if (matters && verdictOf(input).hasOtherResults()) {
                return Verdict.changed(
                        "the " + input + " before it " + (matches.containsKey(input) ? "has changed" : "is new"));
            }
        }
        Identity placed = staysOnCollector(node, was) ? is.without("partitioned") : is;
        Identity comparable = PartMatcher.withStoredInputs(node, placed, matches);
        if (node.role() == Node.Role.SOURCE) {
            return judgeSource(node, comparable, was);
        }
        Optional<String> otherCode = Lineage.in(was).flatMap(then -> changeOfCode(node, lineage, then));
        return otherCode.map(Verdict::changed).orElseGet(() -> judgeState(node, comparable, was));
    }

    private static boolean staysOnCollector(Node node, Identity was) {
        return !JobIdentity.isPartitioned(was)
                && !node.inputs().isEmpty()
                && node.input().placement() == Placement.PARTITIONED;
    }

    /** Whether the state of a stored part means to a running one what it meant. */
    private boolean sameOperation(Identity is, Identity was) {
        return JobIdentity.isSame(is, was);
    }

    private Verdict judgeSource(Node source, Identity is, Identity was) {
        Growth growth = growthOf(source);
        if (!sameOperation(growth == Growth.NONE ? is : is.with("columns", storedSchemas.get(source.name())), was)) {
            return Verdict.changed("it " + JobIdentity.change(is, was));
        }
        return switch (growth) {
            case NONE -> new Verdict(Verdict.Fate.KEPT, "it is unchanged");
            case GAINED -> new Verdict(Verdict.Fate.KEPT, "it has more columns, which are null in old rows");
            case WIDENED -> new Verdict(Verdict.Fate.KEPT, "it has wider columns");
        };
    }

    private Optional<String> changeOfCode(Node node, Lineage is, Lineage was) {
        if (is.routes().size() != was.routes().size()) {
            return Optional.of("it has other inputs");
        } else if (!growthOf(node).explainsEach(is.routes(), was.routes())) {
            return Optional.of("the filters and maps before it have changed");
        } else if (node.role() == Node.Role.OPERATOR && !Objects.equals(is.fingerprint(), was.fingerprint())) {
            return Optional.of("its conditions or expressions have changed");
        }
        return Optional.empty();
    }

    private Verdict judgeState(Node node, Identity is, Identity was) {
        boolean same = sameOperation(is, was);
        if (!same && !hasOnlyGrown(node, is, was)) {
            return Verdict.changed("it " + JobIdentity.change(is, was));
        }
        boolean followsKept =
                node.inputParts().stream().allMatch(input -> verdictOf(input).isKept());
        if (node.role() == Node.Role.SINK || (same && followsKept && storesRowsAsBefore(node, is, was))) {
            return Verdict.UNCHANGED;
        }
        String why = "its rows have " + (growthOf(node) == Growth.WIDENED ? "wider" : "more") + " columns";
        return gaps.lieBefore(node)
                ? Verdict.changed(why + ", and the journal " + gaps.cause())
                : new Verdict(Verdict.Fate.RECOMPUTED, why);
    }

    /** A sink adds to what it has written, so it may gain no column. */
    private boolean hasOnlyGrown(Node node, Identity is, Identity was) {
        Growth growth = growthOf(node);
        Optional<String> sentence = Version1Job.sentenceOf(was);
        if (sentence.isPresent()) {
            return growth == Growth.WIDENED
                    && Version1Job.outline(sentence.get(), true)
                            .equals(Version1Job.outline(Version1Job.write(is), true));
        }
        return growth.explains(withoutSizes(is), withoutSizes(was))
                && (node.role() != Node.Role.SINK
                        || growth.explainsEach(
                                is.list("columns", Identity.class), was.list("columns", Identity.class)));
    }

    /** The size of an aggregate's state follows from the types. */
    private static Identity withoutSizes(Identity part) {
        return Lineage.strip(part).map((name, value) -> name.equals("state_bytes") ? null : value);
    }

    /** An identity does not always say how the operator stores the rows that it is given. A window over final rows stores none. */
    private boolean storesRowsAsBefore(Node node, Identity is, Identity was) {
        if (growthOf(node) != Growth.GAINED) {
            return growthOf(node) == Growth.NONE;
        } else if (node.operation() instanceof WindowOperation window
                && !window.inputUpdates().any()) {
            return true;
        }
        Optional<List<Identity>> routes = Lineage.in(was).map(Lineage::routes);
        return routes.stream().allMatch(Lineage.in(is).orElseThrow().routes()::equals)
                && node.inputs().stream().noneMatch(input -> {
                    Node part = input.nearestPart();
                    boolean mayBeWhole = routes.isEmpty() || input.schema().equals(part.schema());
                    return part.role() == Node.Role.SOURCE && growthOf(part) != Growth.NONE && mayBeWhole;
                });
    }
}
