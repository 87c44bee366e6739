package io.millrace.internal.recovery;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.SnapshotDisk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The folder in which an upgrade works. It has the checkpoint of the rebuilt parts, which no later start reads. It also has a note for
 * each new sink of what that is being given, by which the next attempt knows whether it may go on from what the sink holds.
 */
record UpgradeFolder(RunDirectory scratch, SnapshotDisk disk) {
    static UpgradeFolder in(RunDirectory directory, SnapshotDisk disk) {
        return new UpgradeFolder(new RunDirectory(directory.path().resolve("upgrade")), disk);
    }

    void create() throws IOException {
        disk.createDirectory(scratch.path());
    }

    /** Notes durably that a sink is about to get the results that a text describes. */
    void note(String sink, String results) throws IOException {
        disk.disk().write(noteOf(sink), digest(results).getBytes(StandardCharsets.UTF_8));
        disk.disk().forceFile(noteOf(sink));
        disk.disk().forceDirectory(scratch.path());
    }

    boolean hasNoted(String sink, String results) throws IOException {
        return Files.exists(noteOf(sink))
                && Arrays.equals(
                        Files.readAllBytes(noteOf(sink)), digest(results).getBytes(StandardCharsets.UTF_8));
    }

    private Path noteOf(String sink) {
        return scratch.path().resolve(digest(sink) + ".sink");
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** Frees the space that an attempt has left, and keeps its notes. */
    void deleteState() {
        delete(scratch.checkpoints());
    }

    void delete() {
        delete(scratch.path());
    }

    private void delete(Path tree) {
        if (!Files.exists(tree)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(tree)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                disk.disk().delete(path);
            }
        } catch (IOException e) {
            throw new MillraceException(
                    "Cannot remove " + tree + " (" + e + "). Check the disk and the permissions, then run again.", e);
        }
    }
}
