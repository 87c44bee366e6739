package io.millrace.internal.checkpoint;

import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.Snapshots;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A directory's checkpoints, with every byte of them checked.
 *
 * @param sound newest first
 * @param damaged the first fault of each of the others, by its manifest's path
 */
public record Inventory(List<Manifest> sound, Map<Path, String> damaged) {
    public static Inventory of(RunDirectory directory) {
        Inventory inventory = new Inventory(new ArrayList<>(), new LinkedHashMap<>());
        for (long id : directory.checkpointIds()) {
            try {
                inventory.sound.add(readChecked(directory.manifest(id)));
            } catch (SnapshotException e) {
                inventory.damaged.put(directory.manifest(id), String.valueOf(e.getMessage()));
            }
        }
        return inventory;
    }

    /** The manifests that are sound in themselves, newest first. It reads no snapshot. */
    public static List<Manifest> readable(RunDirectory directory) {
        return directory.checkpointIds().stream()
                .flatMap(id -> ManifestFormat.readIfSound(directory.manifest(id)).stream())
                .toList();
    }

    /** Whether the journal still has its beginning, and that follows a savepoint. */
    public static boolean needsOrigin(RunDirectory directory) {
        try (JournalCursor journal = JournalCursor.open(directory.journal())) {
            return journal.sequence() == 0
                    && JournalCatalog.decode(journal.preamble()).isFromSavepoint();
        } catch (JournalException noBeginning) {
            return false;
        }
    }

    /** Reads a manifest, and throws {@link SnapshotException} if it or any of its snapshots is damaged. */
    static Manifest readChecked(Path file) {
        Manifest manifest = ManifestFormat.read(file);
        manifest.files().forEach(Snapshots::verify);
        return manifest;
    }
}
