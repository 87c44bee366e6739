package io.millrace.internal.recovery;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.extension.Sink;
import io.millrace.internal.checkpoint.Barrier;
import io.millrace.internal.checkpoint.CheckpointStore;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.Restoration;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.Widening;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.sequencer.SignalSender;
import io.millrace.internal.state.rocksdb.TableTransfer;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.time.Nanos;
import io.millrace.internal.upgrade.Upgrade;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out an {@link Upgrade}. A side run first builds the new and changed parts, with all their upstream, from the journal up to the
 * checkpoint's entry. The real run then begins at that entry, with the kept parts' state from the checkpoint and the others' from the side
 * run. Nothing that the old job needs is touched, so the real run's first checkpoint is the commit.
 */
final class Upgrader {
    private final Launcher run;
    private final RunDirectory directory;
    private final UpgradeFolder folder;
    private final Upgrade upgrade;
    private final Manifest stored;
    private final JobIdentity job;
    private final JournalCatalog catalog;
    private final List<NewSink<?>> newSinks = new ArrayList<>();
    private @Nullable Manifest rebuilt;

    Upgrader(Launcher run, RunDirectory directory, UpgradeFolder folder, Upgrade upgrade) {
        this.run = run;
        this.directory = directory;
        this.folder = folder;
        this.upgrade = upgrade;
        stored = upgrade.checkpoint();
        job = upgrade.job();
        catalog = Widening.adapt(stored.decodeCatalog(), run.plan().sourceSchemas());
    }

    /** Launches the run at the checkpoint's entry, and returns its stages. The test says which kept sinks may retract. */
    Stages launch(Predicate<String> mayRetract) {
        warn();
        Stages stages;
        try {
            if (!upgrade.rebuilt().isEmpty()) {
                folder.create();
                run.runAside(partToRebuild(), folder.scratch(), this::rebuild);
            }
            stages = combinedStages();
        } catch (IOException e) {
            MillraceException failure = new MillraceException(
                    "Cannot upgrade " + directory.path() + ": " + e
                            + ". It still holds the old job. Mend the disk, then run again.",
                    e);
            newSinks.forEach(sink -> sink.abandon(failure));
            throw failure;
        } catch (RuntimeException | Error e) {
            newSinks.forEach(sink -> sink.abandon(e));
            throw e;
        }
        newSinks.forEach(sink -> sink.handTo(stages.sinks()));
        run.launch(stages, stored, mayRetract);
        return stages;
    }

    private void warn() {
        if (run.plan().upgrade().isPresent() && !upgrade.knowsUpstream()) {
            run.warn(Diagnostic.ofRun(
                    Diagnostic.Kind.DOUBTFUL_RESULTS,
                    "The checkpoint is too old to say what filters and maps its job had, so each counts as unchanged unless {} names it.",
                    Setting.UPGRADE));
        }
        for (Node node : upgrade.rebuilt()) {
            long until = job.withheldUntil(node);
            if (node.role() == Node.Role.SINK && until != Nanos.BEGINNING) {
                Message message = Message.of(
                        "The journal {}, so results for the {} may be partial up to the event time {}. Those are withheld.",
                        upgrade.gaps().cause(),
                        node,
                        Nanos.formatTime(until));
                run.warn(new Diagnostic(
                        Diagnostic.Kind.DOUBTFUL_RESULTS, node.name(), Map.of("withheldUntilNanos", until), message));
            }
        }
    }

    private Plan partToRebuild() {
        List<Node> sinks = upgrade.rebuilt().stream()
                .filter(node -> node.role() == Node.Role.SINK)
                .toList();
        Plan part = run.plan()
                .upstreamOf(upgrade.rebuilt().stream()
                        .flatMap(node -> sinks.contains(node) ? node.inputs().stream() : Stream.of(node))
                        .toList());
        sinks.forEach(sink -> part.add(sink.name(), standInFor(sink), sink.inputs(), sink.schema(), sink.traits()));
        return part;
    }

    private Operation standInFor(Node sink) {
        if (sink.operation() instanceof Operation.Write.Rows write) {
            return new Operation.Write.Rows(newSink(sink, write.sink()));
        } else if (sink.operation() instanceof Operation.Write.Batches write) {
            return new Operation.Write.Batches(newSink(sink, write.sink()));
        }
        return new Operation.WriteRejects(newSink(sink, ((Operation.WriteRejects) sink.operation()).sink()));
    }

    private <T> Sink<T> newSink(Node node, Sink<T> sink) {
        String results = run.plan().upstreamOf(List.of(node)).nodes().stream()
                .filter(Node::isPart)
                .map(part -> String.valueOf(job.parts().get(part.toString())))
                .collect(
                        Collectors.joining(", ", "from entry " + upgrade.gaps().firstSequence() + ": ", newDefaults()));
        NewSink<T> standIn = new NewSink<>(node.name(), sink, folder, results);
        newSinks.add(standIn);
        return standIn;
    }

    /** The parameters that come with the upgrade, whose defaults hold for all of the journal. */
    private String newDefaults() {
        return run.plan().parameters().all().stream()
                .filter(parameter -> catalog.parameters().find(parameter.name()).isEmpty())
                .map(parameter ->
                        ", " + parameter.name() + "=" + parameter.defaultValue().text())
                .sorted()
                .collect(Collectors.joining());
    }

    private void rebuild(Launcher side) {
        try (JournalCursor cursor = Widening.open(directory.journal(), catalog.schemas())) {
            if (cursor.sequence() + 1 != upgrade.gaps().firstSequence()) {
                throw new MillraceException(
                        "The journal in " + directory.path() + " was pruned as the upgrade began. Run it again.");
            }
            JournalCatalog first = Widening.adapt(JournalCatalog.decode(cursor.preamble()), catalog.schemas());
            Manifest blank = stored.blank(job, List.of());
            SignalSender signals =
                    side.launch(side.stagesAt(new StartPoint(first, cursor.sequence(), cursor.clockNanos(), blank)));
            side.sequencer().replayWhile(cursor, entry -> entry.sequence() <= stored.sequence());
            CheckpointStore store = new CheckpointStore(
                    folder.scratch(),
                    folder.disk(),
                    stored.journalId(),
                    job.continuedBy(side.plan()),
                    /* restored= */ null);
            Barrier barrier = store.begin();
            signals.pass(barrier);
            barrier.cut();
            rebuilt = store.commit(barrier);
        }
    }

    private Stages combinedStages() throws IOException {
        Map<Node, String> fromStored = upgrade.storedNames();
        Map<Node, String> fromRebuilt = run.plan().upstreamOf(upgrade.rebuilt()).nodes().stream()
                .filter(node -> !fromStored.containsKey(node))
                .collect(Collectors.toMap(node -> node, Node::name));
        List<SnapshotFile> files = stored.isOnRocksDb() ? combinedDatabase(fromStored, fromRebuilt) : List.of();
        Stages stages =
                run.stagesAt(new StartPoint(catalog, stored.sequence(), stored.clockNanos(), stored.blank(job, files)));
        try {
            Restoration.applyTo(fromStored, stored, stages.contexts());
            if (rebuilt != null) {
                Restoration.applyTo(fromRebuilt, rebuilt, stages.contexts());
            }
        } catch (RuntimeException | Error e) {
            stages.close();
            throw e;
        }
        return stages;
    }

    /** Its new files lie among the checkpoints, so that the run can link them. The next checkpoint of either job removes them. */
    private List<SnapshotFile> combinedDatabase(Map<Node, String> fromStored, Map<Node, String> fromRebuilt)
            throws IOException {
        Manifest added = Objects.requireNonNullElse(rebuilt, stored.blank(job, List.of()));
        return TableTransfer.combine(
                new TableTransfer.Tables(
                        upgrade.keepsState() ? stored.files() : List.of(),
                        directory.working(),
                        Restoration.tableNames(fromStored, stored)),
                new TableTransfer.Tables(
                        added.files(), folder.scratch().working(), Restoration.tableNames(fromRebuilt, added)),
                run.memoryBytes(),
                directory.checkpoints().resolve("upgrade"));
    }
}
