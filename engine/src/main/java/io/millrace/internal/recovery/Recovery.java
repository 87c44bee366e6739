package io.millrace.internal.recovery;

import static java.util.Objects.requireNonNull;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.DamagedDataException;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.BootMark;
import io.millrace.internal.checkpoint.CheckpointStore;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.ManifestFormat;
import io.millrace.internal.checkpoint.ProvisionalEnd;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.Savepoints;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.Widening;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.repair.TornTail;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.metrics.RunStatus;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.Snapshots;
import io.millrace.internal.upgrade.Upgrade;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/**
 * Starts a run in a directory. In one that has a journal it restores the newest sound checkpoint, else an older one, else
 * the journal's beginning, and runs the entries after that before any writer may add more.
 */
public final class Recovery implements AutoCloseable {
    private final Launcher run;
    private final RunDirectory directory;
    private final DurabilitySettings durability;
    private final JobCompatibility compatibility;

    private final UpgradeFolder upgradeFolder;
    private final DirectoryLock lock;
    private @Nullable Manifest restored;
    private @Nullable JournalWriter journal;
    private @Nullable CheckpointStore store;

    /** Holds the directory's lock until {@link #close}. */
    public Recovery(
            Launcher run,
            RunDirectory directory,
            DirectoryLock lock,
            DurabilitySettings durability,
            boolean onRocksDb) {
        this.run = run;
        this.directory = directory;
        this.durability = durability;
        this.compatibility = new JobCompatibility(run.plan(), onRocksDb);

        this.upgradeFolder = UpgradeFolder.in(directory, durability.snapshotDisk());
        this.lock = lock;
    }

    /** Launches the run and catches up with the journal. The owner is to start the checkpointer, and close it before the threads stop. */
    public void start(Consumer<Checkpointer> owner) {
        run.failure().inputIsJournaled();
        List<Manifest> manifests = readManifests();
        manifests.removeIf(Manifest::isProvisional);
        Upgrade upgrade = upgradeFrom(manifests);
        upgradeFolder.deleteState();
        ProvisionalEnd.takeBack(directory, lock, durability.disk());
        // Only the newest manifest says how far the journal was forced. Without it, no damage counts as a torn tail.
        Optional<Long> newestId = directory.checkpointIds().stream().findFirst();
        if (JournalCursor.exists(directory.journal())
                && newestId.equals(manifests.stream().findFirst().map(Manifest::id))) {
            long durable = manifests.isEmpty() ? 0 : manifests.get(0).sequence();
            TornTail.setAside(lock, directory.journal(), durability.disk(), durable)
                    .ifPresent(warning -> {
                        BootMark.remove(directory);
                        run.warn(Diagnostic.ofRun(Diagnostic.Kind.DAMAGE, "{}", warning));
                    });
        }
        // Power loss before the first checkpoint can leave a journal that is all torn tail.
        Stages stages = JournalCursor.exists(directory.journal()) ? resume(manifests, upgrade) : begin();
        owner.accept(goOn(stages));
        if (upgrade != null) {
            upgradeFolder.delete();
        }
        markRecovered();
    }

    /** Like {@link #start}, for a standby that has caught up. Its checkpointer takes the first checkpoint while the run goes on. */
    public void takeOver(WarmState.Takeover standby, Consumer<Checkpointer> owner) {
        run.status().enter(RunStatus.Phase.RECOVERING);
        JournalWriter writer = standby.writer();
        Manifest newest = standby.newest();
        journal = writer;
        restored = newest;
        if (durability.sync()) {
            writer.acknowledge();
        }
        run.openSinks(newest, mayRetract(newest, newest.sequence(), writer));
        Checkpointer checkpointer = goOn(standby.stages());
        checkpointer.deferFirst(newest, () -> {
            markRecovered();
            // The last run's files there would keep the space of old checkpoints. This run's RocksDB works elsewhere.
            IoUtil.delete(directory.working().toFile(), /* ignoreFailures= */ true);
        });
        owner.accept(checkpointer);
    }

    /** Turns a run that has had the whole journal to writing it. */
    private Checkpointer goOn(Stages stages) {
        JournalWriter writer = requireNonNull(journal);
        run.signals().recovered();
        run.sequencer().journalTo(writer, durability.sync());
        JobIdentity job = JobIdentity.of(run.plan(), stages.start().state());
        store = new CheckpointStore(directory, durability.snapshotDisk(), writer.journalId(), job, restored);
        return new Checkpointer(run, durability, directory, store, writer, stages);
    }

    /** Comes after the run's first checkpoint. */
    private void markRecovered() {
        if (!durability.sync()) {
            requireNonNull(journal).stopAcknowledging();
        }
        BootMark.set(directory);
    }

    /** The upgrade from the newest checkpoint that has the state which it keeps, or null if none is needed. Throws if the job is refused. */
    private @Nullable Upgrade upgradeFrom(List<Manifest> manifests) {
        if (manifests.isEmpty() || !JournalCursor.exists(directory.journal())) {
            return null;
        }
        for (Manifest manifest : manifests) {
            Upgrade upgrade =
                    compatibility.check(manifest, directory, run::warn).orElse(null);
            if (manifest.job().upgrades() != manifests.get(0).job().upgrades()) {
                break;
            }
            try {
                if (upgrade != null && upgrade.keepsState()) {
                    manifest.files().forEach(Snapshots::verify);
                }
                return upgrade;
            } catch (SnapshotException e) {
                passOver(manifest.id(), e.getMessage());
            }
        }
        String text = "There is no sound checkpoint in {}, so {} has no state to keep. Run the job as it was first.";
        throw damaged(directory.checkpoints(), text, Setting.UPGRADE);
    }

    private Stages begin() {
        if (!directory.checkpointIds().isEmpty()) {
            String text =
                    "The journal {} is missing, though there are checkpoints of it. Restore it, or run {} to go on from the newest of them.";
            throw damaged(directory.journal(), text, Setting.Action.REPAIR_JOURNAL);
        }
        Stages stages;
        try {
            durability.snapshotDisk().createDirectory(directory.path());
            stages = run.stagesAt(origin());
        } catch (IOException e) {
            throw new MillraceException("Cannot begin a run in " + directory.path() + ": " + e, e);
        }
        run.launch(stages);
        openJournal();
        return stages;
    }

    /** Where a new directory begins. A savepoint is copied in, since it is then part of what the journal means. */
    private StartPoint origin() throws IOException {
        Path savepoint = durability.savepoint();
        boolean hasCopy = Files.exists(directory.origin());
        if (savepoint == null && !hasCopy) {
            return StartPoint.empty(JournalCatalog.of(run.plan().sourceSchemas()));
        }
        Path from = savepoint == null ? directory.origin() : savepoint;
        Manifest manifest = Savepoints.read(from).stateAt(0);
        compatibility.checkSavepoint(manifest, from);
        if (hasCopy && Files.isSameFile(from, directory.origin())) {
            return StartPoint.ofOrigin(manifest);
        }
        Savepoints.delete(directory.origin(), durability.snapshotDisk());
        return StartPoint.ofOrigin(Savepoints.write(manifest, directory.origin(), durability.snapshotDisk()));
    }

    private Stages resume(List<Manifest> manifests, @Nullable Upgrade upgrade) {
        run.status().enter(RunStatus.Phase.RECOVERING);
        // A full disk refuses the writer, so retention frees what it can first. As in a running engine, that takes two
        // checkpoints. An upgrade has counted on the journal as it is.
        if (upgrade == null && manifests.size() > 1 && !durability.retention().equals(PruneLimits.ALL)) {
            try (JournalCursor cursor = JournalCursor.open(directory.journal())) {
                durability.retention().prune(directory, cursor.journalId(), durability.disk());
            }
        }
        JournalWriter writer = openJournal();
        if (durability.sync()) {
            writer.acknowledge();
        }
        try (JournalCursor cursor =
                Widening.open(directory.journal(), run.plan().sourceSchemas())) {
            Manifest newest = manifests.isEmpty() ? null : manifests.get(0);
            Stages stages;
            if (upgrade != null) {
                requireOf(cursor, upgrade.checkpoint());
                stages = new Upgrader(run, directory, upgradeFolder, upgrade)
                        .launch(mayRetract(newest, upgrade.checkpoint().sequence(), writer));
            } else {
                removeSuperseded(manifests);
                stages = restore(manifests, cursor);
                run.launch(stages, restored, mayRetract(newest, stages.start().sequence(), writer));
            }
            cursor.seek(stages.start().sequence() + 1);
            run.sequencer().replayWhile(cursor, entry -> true);
            return stages;
        }
    }

    /**
     * Which sinks may replace the output that they hold past their checkpointed positions. None may if the journal is sure to give it again.
     * But with no entry after that one, or with no position at the newest checkpoint, whatever a sink holds is none of this run's.
     */
    private Predicate<String> mayRetract(@Nullable Manifest newest, long sequence, JournalWriter writer) {
        if (newest == null || sequence == writer.lastSequence() || !BootMark.isSet(directory)) {
            return sink -> true;
        }
        return sink -> newest.sinkPosition(sink).length == 0;
    }

    /** A kill just after an upgrade leaves the old job's checkpoints, to which no start may fall back. */
    private void removeSuperseded(List<Manifest> manifests) {
        for (Manifest older : manifests.stream().skip(1).toList()) {
            if (compatibility.isSuperseded(older, manifests.get(0))) {
                manifests.remove(older);
                try {
                    durability.disk().delete(directory.manifest(older.id()));
                } catch (IOException e) {
                    throw new MillraceException(
                            "Cannot remove a checkpoint of the old job in " + directory.path() + ": " + e, e);
                }
            }
        }
    }

    private void requireOf(JournalCursor cursor, Manifest manifest) {
        if (!manifest.journalId().equals(cursor.journalId())) {
            String text = "The checkpoint {} is of another journal than {}. Restore the two from one copy.";
            throw damaged(directory.manifest(manifest.id()), text, directory.journal());
        }
    }

    private List<Manifest> readManifests() {
        List<Manifest> manifests = new ArrayList<>();
        for (long id : directory.checkpointIds()) {
            try {
                manifests.add(ManifestFormat.read(directory.manifest(id)));
            } catch (SnapshotException e) {
                passOver(id, e.getMessage());
            }
        }
        return manifests;
    }

    private Stages restore(List<Manifest> manifests, JournalCursor cursor) {
        long firstSequence = cursor.firstSequence();
        for (Manifest manifest : manifests) {
            requireOf(cursor, manifest);
            if (manifest.sequence() + 1 < firstSequence) {
                passOver(manifest.id(), "The journal entries after it are gone");
                continue;
            }
            try {
                Stages stages = run.stagesAt(StartPoint.of(manifest));
                restored = manifest;
                return stages;
            } catch (SnapshotException e) {
                passOver(manifest.id(), e.getMessage());
            }
        }
        if (firstSequence > 1) {
            String text =
                    "There is no sound checkpoint in {}, and the journal begins at entry {}, so state cannot be rebuilt. Restore the"
                            + " directory from a copy, or begin a new one from a savepoint. What is left can still be replayed.";
            throw damaged(directory.checkpoints(), text, firstSequence);
        }
        return run.stagesAt(beginning(cursor, manifests.isEmpty() ? null : manifests.get(0)));
    }

    /** The job has been found to be that of the newest manifest, if one can be read. */
    private StartPoint beginning(JournalCursor cursor, @Nullable Manifest newest) {
        JournalCatalog catalog = JournalCatalog.decode(cursor.preamble());
        if (catalog.isFromSavepoint()) {
            Manifest origin = Savepoints.read(directory.origin());
            if (newest != null && newest.job().upgrades() != origin.job().upgrades()) {
                String text =
                        "There is no sound checkpoint in {}, and the job has been upgraded since the savepoint {}. Restore the directory from a copy.";
                throw damaged(directory.checkpoints(), text, directory.origin());
            }
            compatibility.checkSavepoint(origin, directory.origin());
            return StartPoint.ofOrigin(origin);
        }
        if (newest != null) {
            JournalCatalog all = Widening.adapt(catalog, newest.decodeCatalog().schemas());
            return new StartPoint(all, 0, Long.MIN_VALUE, newest.blank(newest.job(), List.of()));
        }
        Set<String> sources = catalog.schemas().keySet();
        if (!run.plan().sourceSchemas().keySet().containsAll(sources)) {
            throw JobCompatibility.changed(directory.path(), List.of("its sources were " + sources));
        }
        return StartPoint.empty(catalog);
    }

    /** The template's two gaps take the path and the detail. */
    private static DamagedDataException damaged(Path path, String template, Object detail) {
        return new DamagedDataException(Message.of(template, path, detail), path, null);
    }

    private void passOver(long id, @Nullable String why) {
        run.warn(Diagnostic.ofRun(Diagnostic.Kind.DAMAGE, "Recovery passes over checkpoint {}. {}.", id, why));
    }

    private JournalWriter openJournal() {
        Supplier<byte[]> preamble = () -> run.sequencer().catalog().encode();
        journal = JournalWriter.open(lock, directory.journal(), durability.journal(), durability.disk(), preamble);
        return journal;
    }

    /** Closes the journal and frees the directory, once all else of the run has stopped. */
    @Override
    public void close() throws IOException {
        try (lock) {
            if (journal != null) {
                journal.close();
            }
            if (store != null) {
                store.discardUnfinished();
            }
        }
    }
}
