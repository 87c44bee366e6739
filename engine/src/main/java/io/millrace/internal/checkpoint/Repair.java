package io.millrace.internal.checkpoint;

import io.millrace.error.MillraceException;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.repair.JournalRepair;
import io.millrace.internal.journal.repair.RecoveryPoint;
import io.millrace.internal.journal.repair.SetAsideFolder;
import io.millrace.internal.state.snapshot.RocksFiles;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Repairs a run's journal, and then sets aside the checkpoints that are damaged or lie outside it. The journal comes first, so that an
 * interrupted repair leaves the next one all the checkpoints to work from.
 */
public final class Repair {
    private final RunDirectory directory;
    private final Disk disk;
    private final List<String> report = new ArrayList<>();

    private Repair(RunDirectory directory, Disk disk) {
        this.directory = directory;
        this.disk = disk;
    }

    /** Returns the report, which is empty if nothing was wrong. */
    public static List<String> run(RunDirectory directory, Disk disk) {
        if (!JournalCursor.exists(directory.journal())
                && directory.checkpointIds().isEmpty()) {
            throw new MillraceException(
                    "There is no journal in " + directory.journal() + ". Give the directory of an earlier run.");
        }
        try (DirectoryLock lock = DirectoryLock.acquire(directory.path())) {
            return new Repair(directory, disk).mend(lock);
        } catch (IOException e) {
            throw new MillraceException(
                    "Cannot repair " + directory.path() + " (" + e
                            + "). Check the disk and the permissions, then run again.",
                    e);
        }
    }

    private List<String> mend(DirectoryLock lock) throws IOException {
        Inventory inventory = Inventory.of(directory);
        List<RecoveryPoint> points = inventory.sound().stream()
                .filter(manifest -> !manifest.isProvisional())
                .map(Repair::recoveryPoint)
                .toList();
        JournalRepair.Outcome journal = JournalRepair.run(lock, directory.journal(), disk, points);
        report.addAll(journal.report());
        if (journal.lostInput()) {
            BootMark.remove(directory);
        }
        List<Manifest> kept = mendCheckpoints(inventory, journal);
        for (Path savepoint : directory.savepoints()) {
            Optional<String> fault = faultOf(savepoint);
            if (fault.isPresent()) {
                setAsideSavepoint(savepoint, fault.get());
            }
        }
        boolean canBegin = mendOrigin();
        if (!report.isEmpty() && (canBegin || !kept.isEmpty())) {
            advise(kept, journal);
        }
        return List.copyOf(report);
    }

    private static RecoveryPoint recoveryPoint(Manifest manifest) {
        Supplier<byte[]> catalog = () -> ManifestFormat.bytesOf(manifest.catalog());
        return new RecoveryPoint(manifest.journalId(), manifest.sequence(), manifest.clockNanos(), catalog);
    }

    private List<Manifest> mendCheckpoints(Inventory inventory, JournalRepair.Outcome journal) throws IOException {
        for (var damaged : inventory.damaged().entrySet()) {
            setAsideCheckpoint(damaged.getKey(), sentence(damaged.getValue()));
        }
        List<Manifest> kept = new ArrayList<>();
        for (Manifest manifest : inventory.sound()) {
            Path file = directory.manifest(manifest.id());
            String which = "The checkpoint " + file + " at entry " + manifest.sequence();
            if (manifest.sequence() > journal.lastSequence()) {
                setAsideCheckpoint(file, which + " lies beyond the journal's end.");
            } else if (manifest.sequence() + 1 < journal.firstSequence()) {
                setAsideCheckpoint(file, which + " needs entries that the journal no longer has.");
            } else {
                kept.add(manifest);
            }
        }
        if (!report.isEmpty()) {
            setAsideSnapshotsNotOf(kept);
        }
        return kept;
    }

    private void setAsideCheckpoint(Path manifest, String why) throws IOException {
        report.add(why);
        noteSetAside(SetAsideFolder.move(manifest, disk));
    }

    /** The engine's next checkpoint would delete them. */
    private void setAsideSnapshotsNotOf(List<Manifest> kept) throws IOException {
        Set<Path> needed = kept.stream()
                .flatMap(manifest -> manifest.files().stream())
                .map(SnapshotFile::path)
                .collect(Collectors.toSet());
        for (String name : RunDirectory.names(directory.checkpoints())) {
            Path file = directory.checkpoints().resolve(name);
            if ((name.endsWith(RunDirectory.SNAPSHOT_SUFFIX) || name.endsWith(RocksFiles.SUFFIX))
                    && !needed.contains(file)) {
                noteSetAside(SetAsideFolder.move(file, disk));
            }
        }
    }

    /** Returns whether the state before the journal's first entry is known. */
    private boolean mendOrigin() throws IOException {
        Path origin = directory.origin();
        boolean needed = Inventory.needsOrigin(directory);
        Optional<String> fault = needed || Files.exists(origin) ? faultOf(origin) : Optional.empty();
        if (fault.isPresent() && needed) {
            report.add(fault.get());
            report.add("Nothing can start from the journal's first entry until you restore " + origin
                    + " from a copy. If you have none, prune the journal and repair it again.");
        } else if (fault.isPresent()) {
            setAsideSavepoint(origin, fault.get());
        }
        return fault.isEmpty();
    }

    private static Optional<String> faultOf(Path savepoint) {
        try {
            Inventory.readChecked(RunDirectory.manifestOfSavepoint(savepoint));
            return Optional.empty();
        } catch (SnapshotException e) {
            return Optional.of(sentence(String.valueOf(e.getMessage())));
        }
    }

    private void setAsideSavepoint(Path savepoint, String why) throws IOException {
        report.add(why);
        noteSetAside(SetAsideFolder.move(savepoint, SetAsideFolder.folder(directory.path()), disk));
    }

    private void advise(List<Manifest> kept, JournalRepair.Outcome journal) {
        String start = kept.isEmpty()
                ? "the journal's beginning"
                : "checkpoint " + kept.get(0).id() + ", at entry " + kept.get(0).sequence();
        String input = journal.lostInput()
                ? "Its sources must then give again what came after their last journaled positions: files do so by"
                        + " themselves, and a feed resumes from Lane.position(). Results of the lost input are cut from"
                        + " output files, and come again with it."
                : "No input is lost.";
        report.add("Run the job again: it goes on from " + start + ". " + input);
        report.add("Delete the set-aside folders once you no longer want what is in them.");
    }

    private void noteSetAside(Path kept) {
        report.add("Set aside " + kept + ".");
    }

    private static String sentence(String text) {
        return text.endsWith(".") ? text : text + ".";
    }
}
