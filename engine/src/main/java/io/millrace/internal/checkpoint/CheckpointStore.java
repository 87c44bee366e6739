package io.millrace.internal.checkpoint;

import io.millrace.error.MillraceException;
import io.millrace.internal.state.snapshot.RocksFiles;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.state.snapshot.Snapshots;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds checkpoints to a run's directory, and keeps the last two. Only the checkpoint thread uses it. */
public final class CheckpointStore {
    private static final int KEPT = 2;

    /** Manifests go first, so that none is left without its snapshots. */
    private static final List<String> SWEPT_SUFFIXES = List.of(
            RunDirectory.MANIFEST_SUFFIX, RunDirectory.PARTIAL_SUFFIX, RunDirectory.SNAPSHOT_SUFFIX, RocksFiles.SUFFIX);

    private final RunDirectory directory;
    private final SnapshotDisk disk;
    private final UUID journalId;
    private final Map<String, ByteBuffer> job;

    /** Newest first. The stages' tables have changed since the first of these. */
    private final Deque<Manifest> kept = new ArrayDeque<>();

    private long lastId;
    private boolean hasDirectory;
    private boolean mustSaveWhole;

    /** Takes the checkpoint that the run was restored from, if it was from one of this directory's. */
    public CheckpointStore(
            RunDirectory directory, SnapshotDisk disk, UUID journalId, JobIdentity job, @Nullable Manifest restored) {
        this.directory = directory;
        this.disk = disk;
        this.journalId = journalId;
        this.job = ManifestFormat.encodeJob(job);
        lastId = directory.checkpointIds().stream().findFirst().orElse(0L);
        if (restored != null) {
            kept.add(restored);
            // Recovery has warned of any damaged one, and the next checkpoint removes it.
            directory.checkpointIds().stream()
                    .filter(id -> id < restored.id())
                    .limit(KEPT - 1)
                    .forEach(id ->
                            ManifestFormat.readIfSound(directory.manifest(id)).ifPresent(kept::add));
        }
    }

    /**
     * Checks the snapshots that the two kept checkpoints share, since damage there spoils both. If it finds damage, it returns a
     * description, and the next checkpoint saves all state anew.
     */
    public Optional<String> checkSharedFiles() {
        try {
            if (kept.size() == KEPT) {
                kept.getFirst().files().stream()
                        .filter(kept.getLast().files()::contains)
                        .forEach(Snapshots::verify);
            }
            return Optional.empty();
        } catch (SnapshotException e) {
            kept.clear();
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Frees the space of a checkpoint that was begun and not committed. No stage may be writing it. */
    public void discardUnfinished() throws IOException {
        if (!Files.exists(directory.manifest(lastId))) {
            for (Path file : directory.snapshots(lastId)) {
                disk.disk().delete(file);
            }
        }
    }

    /** The newest checkpoint, if it is of this entry and no damaged one has come after it. */
    public @Nullable Manifest at(long sequence) {
        Manifest newest = kept.peekFirst();
        return newest != null && newest.sequence() == sequence && newest.id() == lastId ? newest : null;
    }

    /** The first journal entry that a kept checkpoint needs. */
    public long neededSequence() {
        return kept.size() < KEPT ? 0 : kept.getLast().sequence() + 1;
    }

    /** Says that the stages' tables have not changed since the newest checkpoint, but since an earlier one. */
    public void saveWholeNext() {
        mustSaveWhole = true;
    }

    public Barrier begin() {
        try {
            if (!hasDirectory) {
                disk.createDirectory(directory.checkpoints());
                hasDirectory = true;
            }
        } catch (IOException e) {
            throw cannotWrite(directory, e);
        }
        // Snapshots that hold the state of a stray join cannot be built upon.
        boolean whole = mustSaveWhole
                || kept.isEmpty()
                || !job.keySet().containsAll(kept.getFirst().encodedJob().keySet());
        return new Barrier(directory, disk, ++lastId, whole);
    }

    /** Completes a checkpoint whose journal entries and sink output are durable, and removes those no longer kept. */
    public Manifest commit(Barrier barrier) {
        Manifest gathered = barrier.manifest(journalId, job);
        try {
            Manifest manifest = gathered.withFiles(forcedFiles(gathered, barrier));
            Path file = directory.manifest(manifest.id());
            Path partial = file.resolveSibling(file.getFileName() + RunDirectory.PARTIAL_SUFFIX);
            disk.write(manifest, partial);
            disk.rename(partial, file);
            kept.addFirst(manifest);
            mustSaveWhole = false;
            // No run goes on from a provisional end, so its checkpoint replaces none.
            if (kept.size() > KEPT && !barrier.isProvisional()) {
                kept.removeLast();
            }
            sweep();
            return manifest;
        } catch (IOException e) {
            throw cannotWrite(directory, e);
        }
    }

    /** Only deltas need a chain: RocksDB merges its own files, and whole snapshots stand alone. */
    private List<SnapshotFile> forcedFiles(Manifest gathered, Barrier barrier) throws IOException {
        List<SnapshotFile> files = barrier.hasDeltas()
                ? chain(gathered)
                : Stream.concat(barrier.sharedFiles().stream(), gathered.files().stream())
                        .toList();
        for (SnapshotFile file : gathered.files()) {
            if (files.contains(file)) {
                disk.disk().forceFile(file.path());
            }
        }
        return files;
    }

    /** The files that make up the new state: the last checkpoint's and the new ones, merged if they are many. */
    private List<SnapshotFile> chain(Manifest gathered) throws IOException {
        List<SnapshotFile> chain =
                new ArrayList<>(kept.isEmpty() ? List.of() : kept.getFirst().files());
        chain.addAll(gathered.files());
        chain = new ArrayList<>(Snapshots.needed(chain));
        int from = Snapshots.compactFrom(chain);
        if (from >= 0) {
            List<SnapshotFile> newer = chain.subList(from, chain.size());
            SnapshotFile merged =
                    disk.merge(List.copyOf(newer), from == 0, directory.snapshot(gathered.id(), "merged"));
            newer.clear();
            chain.add(merged);
        }
        return List.copyOf(chain);
    }

    private void sweep() throws IOException {
        Set<Path> needed = new HashSet<>();
        for (Manifest manifest : kept) {
            needed.add(directory.manifest(manifest.id()));
            manifest.files().forEach(file -> needed.add(file.path()));
        }
        List<Path> unneeded = new ArrayList<>();
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(directory.checkpoints(), file -> !needed.contains(file))) {
            files.forEach(unneeded::add);
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        Collections.sort(unneeded);
        for (String suffix : SWEPT_SUFFIXES) {
            for (Path file : unneeded) {
                if (file.toString().endsWith(suffix)) {
                    disk.disk().delete(file);
                }
            }
        }
    }

    static MillraceException cannotWrite(RunDirectory directory, IOException cause) {
        String why = cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
        return new MillraceException(
                "Cannot write a checkpoint in " + directory.checkpoints() + ": " + why
                        + ". Nothing that was journaled is lost. Free some space or mend the disk, then run again.",
                cause);
    }
}
