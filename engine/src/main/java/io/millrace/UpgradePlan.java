package io.millrace;

import io.millrace.diagnostic.Message;
import io.millrace.internal.checkpoint.Inventory;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Lineage;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.recovery.JobCompatibility;
import io.millrace.internal.time.Nanos;
import io.millrace.internal.upgrade.Upgrade;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an {@linkplain EngineBuilder#upgrade upgrade} would do, from {@link EngineBuilder#explainUpgrade}. Its {@code toString} gives a
 * line for each part, and then the refusals.
 *
 * @param parts the pipeline's sources, stateful operators and sinks, each after its inputs, and then those that are dropped
 * @param refusals why the upgrade cannot be done; empty if it can
 * @param changesNothing whether the directory has this job already, so that a start only resumes it
 * @param knowsUpstream false if the checkpoint is too old to say what filters and maps the job had. Each then counts as unchanged unless it
 *     is named; for one that is gone, name the step after it.
 */
public record UpgradePlan(List<Part> parts, List<Message> refusals, boolean changesNothing, boolean knowsUpstream) {
    /** What becomes of a part. */
    public enum Action {
        /** An operator keeps its state, and a sink goes on where it is. */
        KEPT,
        /** An operator's state is made anew from the journal, and a sink gets its results from the journal's beginning. */
        REBUILT,
        /** The stored job lacks it. It is built like one that is {@link #REBUILT}. */
        NEW,
        /** Only the stored job has it. State is deleted, and an output is left as it is. */
        DROPPED
    }

    /**
     * One source, stateful operator or sink.
     *
     * @param role {@code source}, {@code operator} or {@code sink}
     * @param reason a clause for people, whose wording may change
     * @param withheldUntil if the journal lacks its beginning, the last event time whose results may be partial. No sink gets those.
     */
    public record Part(String role, String name, Action action, String reason, Optional<Instant> withheldUntil) {
        @Override
        public String toString() {
            return String.format(
                            Locale.ROOT, "%-8s %s '%s': %s", action.name().toLowerCase(Locale.ROOT), role, name, reason)
                    + withheldUntil
                            .map(time -> "; results up to " + time + " are withheld")
                            .orElse("");
        }
    }

    static UpgradePlan of(Plan plan, @Nullable Path path, StateBackend state) {
        if (path == null) {
            throw new IllegalArgumentException(
                    "An upgrade needs the directory of the job that it is to take over from.");
        }
        RunDirectory directory = new RunDirectory(path);
        return Inventory.readable(directory).stream()
                .filter(checkpoint -> !checkpoint.isProvisional())
                .findFirst()
                .map(checkpoint ->
                        of(new JobCompatibility(plan, state == StateBackend.ROCKSDB).askedFor(checkpoint, directory)))
                .orElseGet(() -> ofNew(plan));
    }

    private static UpgradePlan of(Upgrade upgrade) {
        List<Part> parts = new ArrayList<>();
        List<Message> refusals = upgrade.refusals();
        JobIdentity job = upgrade.job();
        upgrade.verdicts().forEach((node, verdict) -> {
            Action action = switch (verdict.fate()) {
                case KEPT -> Action.KEPT;
                case RECOMPUTED, CHANGED -> Action.REBUILT;
                case NEW -> Action.NEW;
            };
            long partialUntil = verdict.isKept()
                    ? Nanos.BEGINNING
                    : Lineage.partialUntil(job.parts().get(node.toString()));
            parts.add(new Part(
                    node.role().word(), node.name(), action, verdict.reason(), StepReadings.instant(partialUntil)));
        });
        for (String part : upgrade.dropped()) {
            String role = part.substring(0, part.indexOf(' '));
            parts.add(new Part(
                    role, Node.Role.unquote(part), Action.DROPPED, "the job no longer has it", Optional.empty()));
        }
        return new UpgradePlan(List.copyOf(parts), List.copyOf(refusals), !upgrade.isNeeded(), upgrade.knowsUpstream());
    }

    /** For a directory that has no job yet. */
    private static UpgradePlan ofNew(Plan plan) {
        List<Part> parts = plan.nodes().stream()
                .filter(Node::isPart)
                .map(node ->
                        new Part(node.role().word(), node.name(), Action.NEW, "no job is stored", Optional.empty()))
                .toList();
        return new UpgradePlan(parts, List.of(), false, true);
    }

    @Override
    public String toString() {
        return Stream.concat(
                        parts.stream().map(Part::toString), refusals.stream().map(refusal -> "refused  " + refusal))
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
