package io.millrace;

import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.source.SourceLanes;
import io.millrace.internal.plan.Node;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.time.Nanos;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A checkpoint or savepoint as its manifest describes it. */
record StoredCheckpoint(
        String name,
        Path path,
        boolean savepoint,
        long sequence,
        long upgrades,
        long clockNanos,
        Instant time,
        boolean finished,
        boolean provisional,
        StateBackend state,
        long bytes,
        long writtenBytes,
        Duration pause,
        List<Part> parts,
        List<LaneState> lanes,
        Map<String, Long> results)
        implements Checkpoint {
    record StoredPart(String name, String description, long slots) implements Part {}

    record StoredLane(String source, String name, boolean ended, long watermarkNanos, Optional<ByteBuffer> position)
            implements LaneState {}

    static Checkpoint of(RunDirectory directory, Manifest manifest) {
        return of(Long.toString(manifest.id()), directory.manifest(manifest.id()), false, manifest);
    }

    static Checkpoint ofSavepoint(Path savepoint, Manifest manifest) {
        return of(String.valueOf(savepoint.toAbsolutePath().normalize().getFileName()), savepoint, true, manifest);
    }

    private static Checkpoint of(String name, Path path, boolean savepoint, Manifest manifest) {
        JournalCatalog catalog = manifest.decodeCatalog();
        Path file = savepoint ? RunDirectory.manifestOfSavepoint(path) : path;
        List<Part> parts = new ArrayList<>();
        manifest.job()
                .parts()
                .forEach((part, identity) -> parts.add(new StoredPart(
                        part, JobIdentity.describe(identity), manifest.slots().getOrDefault(part, 0L))));
        List<LaneState> lanes = new ArrayList<>();
        for (SourceRecord source : catalog.sources()) {
            // An upgrade may have dropped the source.
            List<Long> saved = manifest.scalars().get(Node.nameOfSource(source.name()));
            if (saved == null) {
                continue;
            }
            for (LaneRecord lane : source.lanes()) {
                long watermark = SourceLanes.savedWatermark(saved, lane.index());
                lanes.add(new StoredLane(source.name(), lane.name(), lane.isEnded(), watermark, lane.position()));
            }
        }
        Map<String, Long> results = new TreeMap<>();
        manifest.sinkPositions()
                .keySet()
                .forEach(sink -> results.put(
                        sink, manifest.counts().getOrDefault(Counter.key(Counter.Measure.RESULTS, sink), 0L)));
        return new StoredCheckpoint(
                name,
                path,
                savepoint,
                manifest.sequence(),
                manifest.job().upgrades(),
                manifest.clockNanos(),
                manifest.clockNanos() == Nanos.BEGINNING
                        ? Instant.ofEpochMilli(file.toFile().lastModified())
                        : Instant.EPOCH.plusNanos(manifest.clockNanos()),
                catalog.isFinished(),
                catalog.isProvisional(),
                manifest.isOnRocksDb() ? StateBackend.ROCKSDB : StateBackend.MEMORY,
                manifest.files().stream().mapToLong(SnapshotFile::bytes).sum(),
                manifest.writtenBytes(),
                Duration.ofNanos(manifest.pauseNanos()),
                List.copyOf(parts),
                List.copyOf(lanes),
                Collections.unmodifiableMap(results));
    }
}
