package io.millrace.jobs;

import io.millrace.Checkpoint;
import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.UpgradePlan;
import io.millrace.connectors.spelling.Format;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.error.JobChangedException;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.internal.store.JobChanges;
import io.millrace.jobs.internal.store.JobDirectory;
import io.millrace.jobs.internal.store.SourceChanges;
import io.millrace.jobs.internal.store.StoredJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Lets a changed job take over the directory of the stored one. The engine compares the two pipelines. This adds what it cannot see: how
 * inputs are read, how results are spelled, and whether an output has been used.
 */
final class JobUpgrade {
    private static final Pattern UNION = Pattern.compile("union(-\\d+)?");

    private final JobDirectory directory;
    private final StoredJob stored;
    private final JobDefinition job;
    private final Wiring wiring;
    private final Pipeline earlier = Pipeline.create();
    private final Map<String, Message> readOtherwise;

    /** The steps that have changed in ways that the pipelines do not show. */
    private final Set<String> changed = new LinkedHashSet<>();

    private final Set<String> sentElsewhere = new HashSet<>();
    private final List<String> newOutputs = new ArrayList<>();

    JobUpgrade(
            JobDirectory directory, StoredJob stored, JobDefinition job, Map<String, SourceShape> shapes, Wiring wiring)
            throws IOException {
        this.directory = directory;
        this.stored = stored;
        this.job = job;
        this.wiring = wiring;
        // Planned anew, so that it also serves checkpoints which say nothing of filters and maps.
        wiring.withoutOutputs(stored.job())
                .wire(stored.job(), earlier, stored.shapes(), /* live= */ false, () -> false);
        readOtherwise = SourceChanges.readOtherwise(job, shapes, stored, directory.path());
        readOtherwise.keySet().forEach(source -> changed.add("source '" + source + "'"));
        Map<String, Long> written = directory.newest().map(Checkpoint::results).orElse(Map.of());
        for (String sink : wiring.outputs().sinks()) {
            if (written.getOrDefault(sink, 0L) > 0 && isSentElsewhere(sink)) {
                sentElsewhere.add(sink);
            }
            if (isSpelledOtherwise(sink) || sentElsewhere.contains(sink)) {
                changed.add(step(sink));
            }
        }
    }

    private static String step(String sink) {
        return "sink '" + sink + "'";
    }

    private boolean isSpelledOtherwise(String sink) {
        Format was = stored.job().formats().get(sink);
        return (was != null && was != job.formats().get(sink))
                || !job.zone().normalized().equals(stored.job().zone().normalized());
    }

    /** An unchanged result may get a new file or queue too, if the journal can fill it. A Parquet file is missing until it is complete. */
    private boolean isSentElsewhere(String sink) throws IOException {
        return (wiring.outputs().isFile(sink) || wiring.outputs().isWholeQueue(sink))
                && job.formats().get(sink) != Format.PARQUET
                && !isUsed(sink)
                && !directory.isPruned();
    }

    /** What an attempt that was cut short has written does not count. */
    private boolean isUsed(String sink) throws IOException {
        return !directory
                        .claimedOutputs()
                        .contains(wiring.outputs().destinationOf(sink).orElse(""))
                && wiring.outputs().of(sink).orElseThrow().isUsed(directory.path());
    }

    /** Has an engine in the directory do the upgrade, and says what that will be. It leaves out the steps that only count rows. */
    UpgradePlan plan(EngineBuilder builder) throws IOException {
        UpgradePlan found =
                builder.upgradeFrom(earlier, changed.toArray(String[]::new)).explainUpgrade();
        List<Message> refusals = new ArrayList<>();
        for (UpgradePlan.Part part : found.parts()) {
            if (part.role().equals("sink")
                    && (part.action() == UpgradePlan.Action.NEW || part.action() == UpgradePlan.Action.REBUILT)) {
                // An old checkpoint does not say where a sink wrote, so the engine takes this word for its being new.
                changed.add(step(part.name()));
                Optional<String> destination = wiring.outputs().destinationOf(part.name());
                destination.ifPresent(newOutputs::add);
                if (destination.isPresent() && isUsed(part.name())) {
                    refusals.add(Message.of(
                            "'{}' {}, so it needs a new output, which gets its results from the journal's beginning. {} has been written before, and is left as it is. Name another.",
                            part.name(),
                            part.action() == UpgradePlan.Action.NEW ? "is new" : "has changed (" + part.reason() + ")",
                            destination.get()));
                }
            }
        }
        if (refusals.isEmpty()) {
            refusals.addAll(builder.upgradeFrom(earlier, changed.toArray(String[]::new))
                    .explainUpgrade()
                    .refusals());
        }
        List<UpgradePlan.Part> shown = found.parts().stream()
                .filter(this::isShown)
                .map(this::withReason)
                .toList();
        return new UpgradePlan(shown, refusals, found.changesNothing(), found.knowsUpstream());
    }

    private boolean isShown(UpgradePlan.Part part) {
        return part.role().equals("sink")
                ? wiring.outputs().has(part.name()) || stored.job().formats().containsKey(part.name())
                : part.role().equals("source") || !UNION.matcher(part.name()).matches();
    }

    /** The engine knows of some changes only that they were named. */
    private UpgradePlan.Part withReason(UpgradePlan.Part part) {
        String reason = part.reason();
        Message reading = part.role().equals("source") ? readOtherwise.get(part.name()) : null;
        if (reading != null) {
            reason = reading.spell(wiring.context().names());
        } else if (part.role().equals("sink")
                && part.action() == UpgradePlan.Action.REBUILT
                && isSpelledOtherwise(part.name())) {
            reason = "it has another format or zone";
        } else if (part.role().equals("sink") && sentElsewhere.contains(part.name())) {
            reason = "its new " + (wiring.outputs().isFile(part.name()) ? "file" : "queue")
                    + " gets all results from the journal";
        }
        return new UpgradePlan.Part(part.role(), part.name(), part.action(), reason, part.withheldUntil());
    }

    /** Refuses the upgrade, or else stores the job that the engine's start will bring into force. */
    void prepare(EngineBuilder builder, StoredJob next) throws IOException {
        UpgradePlan plan = plan(builder);
        if (!plan.refusals().isEmpty()) {
            Message message = plan.refusals().stream()
                    .reduce(
                            Message.of("The job in {} cannot be upgraded so.", directory.path()),
                            (all, one) -> all.then(" {}", one));
            throw new JobChangedException(
                    message,
                    directory.path(),
                    JobChanges.all(job, stored).stream().map(Message::toString).toList());
        } else if (plan.changesNothing()) {
            return;
        }
        directory.storeNext(next, newOutputs);
        wiring.context().note("Upgrading the job in {}: {}.", directory.path(), summary(plan));
        readOtherwise.forEach((source, how) -> wiring.context()
                .report(Diagnostic.of(
                        Diagnostic.Kind.DOUBTFUL_RESULTS,
                        source,
                        Message.of(
                                "Only the rows still to come are read in the new way ({}). Those in the journal stay as they were read.",
                                how))));
    }

    /** Such as {@code kept bars; new spread}. */
    private static String summary(UpgradePlan plan) {
        Map<UpgradePlan.Action, String> outputs = plan.parts().stream()
                .filter(part -> part.role().equals("sink"))
                .collect(Collectors.groupingBy(
                        UpgradePlan.Part::action,
                        TreeMap::new,
                        Collectors.mapping(UpgradePlan.Part::name, Collectors.joining(", "))));
        return outputs.entrySet().stream()
                .map(some -> Values.spell(some.getKey()) + " " + some.getValue())
                .collect(Collectors.joining("; "));
    }
}
