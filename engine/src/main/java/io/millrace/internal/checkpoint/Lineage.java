package io.millrace.internal.checkpoint;

import io.millrace.internal.batch.BatchMapper;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TradingHoursFilter;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Column;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint stores of a part beside its identity. A plain restart compares none of it, and an upgrade goes by it. Checkpoints of
 * version 1 have none.
 *
 * @param routes for each input, the stateless steps since the part before. Their names are left out, since most are generated.
 * @param stepNames the names of those steps, route after route, under which their counts are stored
 * @param fingerprint stands for an operator's code, or for where a sink writes
 * @param named whether the run was told that the code of the part, or of one of those steps, had changed
 * @param partialUntil the last event time whose results may be partial, since the part was built without the journal's beginning
 * @param upgrades how many upgrades the job has been through
 */
public record Lineage(
        List<Identity> routes,
        List<String> stepNames,
        @Nullable String fingerprint,
        boolean named,
        long partialUntil,
        long upgrades) {
    private static final String PROPERTY = "lineage";

    /** The lineage of a node that has all its history, in a job that has never been upgraded. */
    static Lineage of(Plan plan, Node part) {
        List<Node> steps = stepsOf(part);
        return new Lineage(
                part.inputs().stream().map(input -> route(plan, input)).toList(),
                steps.stream().map(Node::name).toList(),
                plan.fingerprintOf(part),
                plan.upgrade()
                        .filter(request -> request.names(part) || steps.stream().anyMatch(request::names))
                        .isPresent(),
                Nanos.BEGINNING,
                0);
    }

    /** The steps that {@link #stepNames} names. */
    public static List<Node> stepsOf(Node part) {
        return part.inputs().stream()
                .flatMap(input -> input.statelessSteps().stream())
                .toList();
    }

    private static Identity route(Plan plan, Node input) {
        return Identity.of("route")
                .with(
                        "steps",
                        input.statelessSteps().stream()
                                .map(step -> step(plan, step))
                                .toList());
    }

    private static Identity step(Plan plan, Node node) {
        Operation operation = node.operation();
        Identity step;
        if (operation instanceof Operation.Transform transform) {
            step = Identity.of("map")
                    .with(
                            "columns",
                            node.schema().columns().stream()
                                    .map(column -> Identity.of(column).with("from", copied(node, transform, column)))
                                    .toList());
        } else if (operation instanceof Operation.Side side) {
            step = Identity.of("side").with("output", side.output().name()).with("columns", node.schema());
        } else if (operation instanceof Operation.Sort sort) {
            step = Identity.of("sort").with("key", sort.key());
        } else {
            step = Identity.of("filter")
                    .with(
                            "during",
                            operation instanceof Operation.Filter filter
                                            && filter.filter() instanceof TradingHoursFilter hours
                                    ? hours.identity()
                                    : null);
        }
        return step.with("fingerprint", plan.fingerprintOf(node));
    }

    /** The input's column that a map only copies into one of its own. */
    private static @Nullable String copied(Node map, Operation.Transform transform, Column column) {
        int source = transform.mapper() instanceof BatchMapper declared
                ? declared.sourceOf(column.index())
                : BatchMapper.COMPUTED;
        return source == BatchMapper.COMPUTED
                ? null
                : map.input().schema().columns().get(source).name();
    }

    /** Empty if the part was stored without one. */
    public static Optional<Lineage> in(@Nullable Identity part) {
        if (part == null || !part.properties().containsKey(PROPERTY)) {
            return Optional.empty();
        }
        Identity stored = part.child(PROPERTY);
        Map<String, Object> values = stored.properties();
        return Optional.of(new Lineage(
                stored.list("routes", Identity.class),
                stored.list("step_names", String.class),
                (String) values.get("fingerprint"),
                values.containsKey("named"),
                (Long) values.getOrDefault("partial_until", Nanos.BEGINNING),
                (Long) values.getOrDefault("upgrades", 0L)));
    }

    /** A part's {@link #partialUntil}, which is the beginning of time if it has no lineage. */
    public static long partialUntil(@Nullable Identity part) {
        return in(part).map(Lineage::partialUntil).orElse(Nanos.BEGINNING);
    }

    /** A part's identity alone. */
    public static Identity strip(Identity part) {
        return part.without(PROPERTY);
    }

    /** Whether the code is known, or said, to differ from that of a stored part. */
    public boolean hasOtherCode(@Nullable Identity stored) {
        return in(stored)
                .map(was -> (named && !was.named)
                        || !routes.equals(was.routes)
                        || !Objects.equals(fingerprint, was.fingerprint))
                .orElse(named);
    }

    public Lineage withFingerprint(@Nullable String other) {
        return new Lineage(routes, stepNames, other, named, partialUntil, upgrades);
    }

    public Lineage withHistory(long partial, long upgradeCount) {
        return new Lineage(routes, stepNames, fingerprint, named, partial, upgradeCount);
    }

    /** A part with this in place of any lineage that it had. */
    public Identity addTo(Identity part) {
        return part.with(
                PROPERTY,
                Identity.of(PROPERTY)
                        .with("routes", routes)
                        .with("step_names", stepNames)
                        .with("fingerprint", fingerprint)
                        .with("named", named)
                        .with("partial_until", partialUntil == Nanos.BEGINNING ? null : partialUntil)
                        .with("upgrades", upgrades == 0 ? null : upgrades));
    }
}
