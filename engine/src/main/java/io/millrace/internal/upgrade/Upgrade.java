package io.millrace.internal.upgrade;

import static java.util.Objects.requireNonNull;

import io.millrace.diagnostic.Message;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Lineage;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.UpgradeRequest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How a plan takes over from the job of a checkpoint: what it keeps and rebuilds, or why it cannot. To make one changes nothing. */
public final class Upgrade {
    private final Plan plan;
    private final Manifest checkpoint;
    private final JobIdentity running;
    private final JobIdentity stored;
    private final JournalGaps gaps;
    private final Map<Node, String> matches;
    private Map<Node, Verdict> verdicts = Map.of();
    private boolean namesAreSpent;

    private Upgrade(Plan plan, Manifest checkpoint, Path journal) {
        this.plan = plan;
        this.checkpoint = checkpoint;
        running = JobIdentity.of(plan);
        stored = storedJob(plan, checkpoint);
        gaps = new JournalGaps(journal, checkpoint, stored);
        matches = PartMatcher.match(plan, running, stored);
    }

    /** The upgrade that a plan has asked for. */
    public static Upgrade of(Plan plan, Manifest checkpoint, Path journal) {
        Upgrade upgrade = new Upgrade(plan, checkpoint, journal);
        upgrade.compare(/* heedsNames= */ false);
        // The start that follows an upgrade, as after a kill, is likely to give the same names again.
        List<Node> named =
                upgrade.parts().filter(part -> upgrade.lineageOf(part).named()).toList();
        upgrade.namesAreSpent = !named.isEmpty()
                && !upgrade.isNeeded()
                && named.stream()
                        .allMatch(part -> upgrade.storedLineageOf(part)
                                .filter(Lineage::named)
                                .isPresent());
        upgrade.compare(!upgrade.namesAreSpent);
        return upgrade;
    }

    /** The upgrade that needs no leave: the job is {@linkplain JobIdentity#isWidened only wider}, so all its operators are recomputed. */
    public static Upgrade ofWidening(Plan plan, Manifest checkpoint, Path journal) {
        Upgrade upgrade = new Upgrade(plan, checkpoint, journal);
        Verdict recomputed = new Verdict(Verdict.Fate.RECOMPUTED, "its rows have wider columns");
        upgrade.verdicts = new LinkedHashMap<>();
        upgrade.parts()
                .forEach(part ->
                        upgrade.verdicts.put(part, part.role() == Node.Role.OPERATOR ? recomputed : Verdict.UNCHANGED));
        return upgrade;
    }

    /** The caller's plan of the stored job says more than an old checkpoint does, and says it in today's terms. */
    private static JobIdentity storedJob(Plan plan, Manifest checkpoint) {
        Plan earlier = plan.upgrade().map(UpgradeRequest::earlier).orElse(null);
        if (earlier != null) {
            JobIdentity told = JobIdentity.of(earlier, checkpoint);
            if (told.differencesFrom(JobIdentity.storedIn(earlier, checkpoint)).isEmpty()) {
                return withStoredDestinations(told, checkpoint.job());
            }
        }
        return JobIdentity.storedIn(plan, checkpoint);
    }

    private static JobIdentity withStoredDestinations(JobIdentity told, JobIdentity stored) {
        Map<String, Identity> parts = new LinkedHashMap<>(told.parts());
        parts.replaceAll((name, part) -> {
            Lineage lineage = Lineage.in(part).orElseThrow();
            return Lineage.in(stored.parts().get(name))
                    .filter(was -> part.kind().equals(Node.Role.SINK.word()) && lineage.fingerprint() == null)
                    .map(was -> lineage.withFingerprint(was.fingerprint()).addTo(part))
                    .orElse(part);
        });
        return new JobIdentity(parts);
    }

    private void compare(boolean heedsNames) {
        verdicts = new PartComparison(
                        running, stored, matches, checkpoint.decodeCatalog().schemas(), gaps, heedsNames)
                .verdicts(plan);
    }

    private Stream<Node> parts() {
        return plan.nodes().stream().filter(Node::isPart);
    }

    private Lineage lineageOf(Node part) {
        return Lineage.in(running.parts().get(part.toString())).orElseThrow();
    }

    Optional<Lineage> storedLineageOf(Node part) {
        return Optional.ofNullable(matches.get(part))
                .flatMap(name -> Lineage.in(stored.parts().get(name)));
    }

    public Plan plan() {
        return plan;
    }

    public Manifest checkpoint() {
        return checkpoint;
    }

    public JournalGaps gaps() {
        return gaps;
    }

    JobIdentity stored() {
        return stored;
    }

    /** By part, in the order of the plan. */
    public Map<Node, Verdict> verdicts() {
        return verdicts;
    }

    /** Whether a node is a part that goes on from the checkpoint. */
    public boolean keeps(Node node) {
        Verdict verdict = verdicts.get(node);
        return verdict != null && verdict.isKept();
    }

    /** Whether any operator goes on from the checkpoint, whose snapshots must then be sound. */
    public boolean keepsState() {
        return parts().anyMatch(part -> part.role() == Node.Role.OPERATOR && keeps(part));
    }

    /** The parts that are built from the journal. */
    public List<Node> rebuilt() {
        return parts().filter(part -> !keeps(part)).toList();
    }

    /** The stored parts that nothing takes the place of, as in {@code operator 'bars'}. */
    public List<String> dropped() {
        return stored.parts().keySet().stream()
                .filter(name -> !matches.containsValue(name))
                .toList();
    }

    /** False if a plain restart does all that there is to do. */
    public boolean isNeeded() {
        JobIdentity job = JobIdentity.storedIn(plan, checkpoint);
        return !rebuilt().isEmpty()
                || !job.continuedBy(plan).differencesFrom(job).isEmpty();
    }

    /** Whether the steps that were named as changed count for nothing, since this job is stored with the same names. */
    public boolean namesAreSpent() {
        return namesAreSpent;
    }

    /** False if the stored job's filters and maps are unknown, so that only the caller's names tell of a change to them. */
    public boolean knowsUpstream() {
        return stored.parts().values().stream()
                .allMatch(part -> Lineage.in(part).isPresent());
    }

    /** Why it cannot be done, with a sentence or two for each reason. */
    public List<Message> refusals() {
        return isNeeded() ? new Refusals(this).find() : List.of();
    }

    PartialResults partialResults() {
        return new PartialResults(plan, gaps, this::keeps);
    }

    /** The job once it has taken over. A rebuilt operator runs where the plan puts it, wherever the stored one ran. */
    public JobIdentity job() {
        Map<String, Identity> kept = new HashMap<>();
        parts().filter(this::keeps)
                .forEach(part -> kept.put(part.toString(), stored.parts().get(matches.get(part))));
        Map<String, Identity> next =
                new LinkedHashMap<>(new JobIdentity(kept).continuedBy(plan).parts());
        PartialResults partial = partialResults();
        long upgrades = stored.upgrades() + (plan.upgrade().isPresent() ? 1 : 0);
        parts().forEach(part -> {
            long until = keeps(part) ? Lineage.partialUntil(kept.get(part.toString())) : partial.wrongUntil(part);
            next.compute(
                    part.toString(),
                    (name, identity) ->
                            lineageOf(part).withHistory(until, upgrades).addTo(identity));
        });
        return new JobIdentity(next);
    }

    /** The nodes that go on from the checkpoint, each with the name that it has there. All others go on from the rebuild. */
    public Map<Node, String> storedNames() {
        Map<Node, String> names = new HashMap<>();
        for (Node part : parts().filter(this::keeps).toList()) {
            names.put(part, Node.Role.unquote(requireNonNull(matches.get(part))));
            List<Node> steps = Lineage.stepsOf(part);
            List<String> were = storedLineageOf(part)
                    .map(Lineage::stepNames)
                    .filter(all -> all.size() == steps.size())
                    .orElse(lineageOf(part).stepNames());
            IntStream.range(0, steps.size()).forEach(i -> names.put(steps.get(i), were.get(i)));
        }
        // A union is sent no watermarks while nothing after it needs them, so its stored ones may be stale.
        Plan keptPlan = plan.upstreamOf(names.keySet());
        Plan rebuiltPlan = plan.upstreamOf(rebuilt());
        names.keySet()
                .removeIf(node -> node.operation() instanceof Operation.Union
                        && rebuiltPlan.needsWatermarks(node)
                        && !keptPlan.needsWatermarks(node));
        return names;
    }
}
