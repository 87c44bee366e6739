package io.millrace.internal.recovery;

import io.millrace.internal.checkpoint.Inventory;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.write.JournalPruner;
import io.millrace.internal.time.Nanos;
import java.util.List;
import java.util.UUID;

/** How much of the journal is kept beyond what the checkpoints need. A file goes once it is past either limit. */
public record PruneLimits(long ageNanos, long bytes) {
    public static final PruneLimits ALL = new PruneLimits(Long.MAX_VALUE, Long.MAX_VALUE);

    JournalPruner.Surplus surplus(JournalPruner pruner, long neededSequence, long clockNanos) {
        return pruner.surplus(neededSequence, since(clockNanos), bytes);
    }

    /**
     * Prunes by the checkpoints that a directory has, with or without an engine running there, and returns the files that
     * went. What any checkpoint needs stays, and with no sound checkpoint of this journal everything does.
     */
    public List<JournalFile> prune(RunDirectory directory, UUID journalId, Disk disk) {
        List<Manifest> readable = Inventory.readable(directory);
        if (readable.isEmpty()) {
            return List.of();
        }
        long needed = readable.stream().mapToLong(Manifest::sequence).min().orElseThrow() + 1;
        // Checking the snapshots takes as long as restoring them, and is spared if nothing could go.
        JournalPruner pruner = new JournalPruner(directory.journal(), disk);
        if (surplus(pruner, needed, readable.get(0).clockNanos()).isEmpty()) {
            return List.of();
        }
        return Inventory.of(directory).sound().stream()
                .filter(manifest -> manifest.journalId().equals(journalId))
                .findFirst()
                .map(newest -> since(newest.clockNanos()))
                .map(since -> JournalPruner.prune(directory.journal(), disk, needed, since, bytes))
                .orElse(List.of());
    }

    private long since(long clockNanos) {
        return ageNanos == Long.MAX_VALUE ? Long.MIN_VALUE : Nanos.minus(clockNanos, ageNanos);
    }
}
