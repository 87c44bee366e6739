package io.millrace.internal.checkpoint;

import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.state.snapshot.RocksFiles;
import io.millrace.internal.state.snapshot.SnapshotFile;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A complete checkpoint: all that the engine knew after one journal entry.
 *
 * @param id rises with each checkpoint of a directory
 * @param sequence the last entry whose effects it holds, or 0
 * @param catalog the encoded sources and lanes, with their positions
 * @param encodedJob each part's identity. Most readers have no use for it, so only {@link #job} decodes it.
 * @param scalars state that belongs to no key, by the name of its part
 * @param counts the counters, by {@link Counter#key()}
 * @param sinkPositions what each sink said of its own position
 * @param slots how many slots each part had
 * @param files the snapshots to load, oldest first
 * @param writtenBytes what the stages wrote for this checkpoint
 * @param pauseNanos the longest that it held up one thread
 */
public record Manifest(
        long id,
        UUID journalId,
        long sequence,
        long clockNanos,
        ByteBuffer catalog,
        Map<String, ByteBuffer> encodedJob,
        Map<String, List<Long>> scalars,
        Map<String, Long> counts,
        Map<String, ByteBuffer> sinkPositions,
        Map<String, Long> slots,
        List<SnapshotFile> files,
        long writtenBytes,
        long pauseNanos) {

    public JobIdentity job() {
        return ManifestFormat.decodeJob(encodedJob);
    }

    /** Decodes a new copy of the catalog. */
    public JournalCatalog decodeCatalog() {
        return JournalCatalog.decode(ManifestFormat.bytesOf(catalog));
    }

    /** Whether it was taken after a provisional end, so that no run goes on from it. */
    public boolean isProvisional() {
        return decodeCatalog().isProvisional();
    }

    public byte[] sinkPosition(String sink) {
        ByteBuffer position = sinkPositions.get(sink);
        return position == null ? new byte[0] : ManifestFormat.bytesOf(position);
    }

    /** Whether its files are RocksDB's, of which there are some even where there is no state. */
    public boolean isOnRocksDb() {
        return files.stream().anyMatch(RocksFiles::isOne);
    }

    /** The same with other lanes, in the catalog and in what the sources have saved. */
    public Manifest withInputs(JournalCatalog other, Map<String, List<Long>> otherScalars) {
        return new Manifest(
                id,
                journalId,
                sequence,
                clockNanos,
                ByteBuffer.wrap(other.encode()),
                encodedJob,
                otherScalars,
                counts,
                sinkPositions,
                slots,
                files,
                writtenBytes,
                pauseNanos);
    }

    public Manifest withFiles(List<SnapshotFile> other) {
        return copy(sequence, encodedJob, counts, sinkPositions, other);
    }

    /** The operators' state alone, for a run whose sinks and counts begin anew after this entry. */
    public Manifest stateAt(long newSequence) {
        return copy(newSequence, ManifestFormat.encodeJob(job().withoutSinks()), Map.of(), Map.of(), files);
    }

    /** The same, as if some sinks had had no result. It takes the key of each one's count, by its name. */
    Manifest withoutResultsOf(Map<String, String> sinks) {
        Map<String, Long> totals = new LinkedHashMap<>(counts);
        Map<String, ByteBuffer> positions = new LinkedHashMap<>(sinkPositions);
        totals.keySet().removeAll(sinks.values());
        positions.keySet().removeAll(sinks.keySet());
        return copy(sequence, encodedJob, totals, positions, files);
    }

    /** Says only what job a run has, and what files its RocksDB opens. Nothing is restored from it, and it is never stored. */
    public Manifest blank(JobIdentity job, List<SnapshotFile> database) {
        return new Manifest(
                id,
                journalId,
                sequence,
                clockNanos,
                catalog,
                ManifestFormat.encodeJob(job),
                Map.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                database,
                0,
                0);
    }

    /** Any other has the watermarks of a source. */
    public boolean isBlank() {
        return scalars.isEmpty();
    }

    private Manifest copy(
            long after,
            Map<String, ByteBuffer> job,
            Map<String, Long> totals,
            Map<String, ByteBuffer> sinks,
            List<SnapshotFile> state) {
        return new Manifest(
                id,
                journalId,
                after,
                clockNanos,
                catalog,
                job,
                scalars,
                totals,
                sinks,
                slots,
                state,
                writtenBytes,
                pauseNanos);
    }
}
