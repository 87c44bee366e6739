package io.millrace;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.error.MillraceException;
import io.millrace.internal.backup.BackupAddress;
import io.millrace.internal.backup.BackupThread;
import io.millrace.internal.backup.Restore;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.SinkRestart;
import io.millrace.internal.entry.EntryCursor;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.runtime.JvmFlags;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The backup that an engine {@linkplain EngineBuilder#backup keeps} of its directory. Immutable, and any thread may call it.
 *
 * <pre>{@code
 * Backup.at("s3://desk/bars").restore(Path.of("run"));
 * Engine engine = Engine.builder(pipeline).directory(Path.of("run")).backup(Backup.at("s3://desk/bars")).start();
 * }</pre>
 */
public final class Backup {
    final BackupAddress address;

    /** What a restore has made. */
    public sealed interface Restored permits RestoredPoint {
        /** When the backup last took something new from its run. Later input is not in the directory. */
        Instant time();

        /** The size of the directory's files. */
        long bytes();

        /** The damage for which a newer point was passed over, in words; usually none. */
        List<String> damage();
    }

    record RestoredPoint(Instant time, long bytes, List<String> damage) implements Restored {}

    private Backup(BackupAddress address) {
        this.address = address;
    }

    /**
     * Names a backup, and opens nothing.
     *
     * @param address {@code s3://BUCKET/PREFIX}, which needs {@code io.millrace:s3} on the class path, or the path of a folder
     * @throws IllegalArgumentException if it is neither, or holds keys
     */
    public static Backup at(String address) {
        return new Backup(BackupAddress.parse(address));
    }

    /**
     * Makes a directory in which the run resumes, from the newest point whose checksums all hold. If this fails or is killed, no
     * engine starts in the directory until it has been called again.
     *
     * @param directory must be missing or empty
     * @throws io.millrace.error.DamagedDataException if no point is sound
     * @throws MillraceException if the directory is not empty, there is no backup, or the store fails
     */
    public Restored restore(Path directory) {
        JvmFlags.check();
        Restore.Outcome outcome = Restore.run(address, directory);
        return new RestoredPoint(outcome.time(), outcome.bytes(), outcome.passedOver());
    }

    /**
     * Refuses this place if {@link EngineBuilder#start} would, and changes nothing. A store that does not answer passes.
     *
     * @throws MillraceException if it holds a backup that is not this directory's
     */
    public void checkFor(Path directory) {
        JvmFlags.check();
        BackupThread.checkPlace(address, new RunDirectory(directory));
    }

    /**
     * Brings the backup up to date with a directory in which no engine is running, as after a run that finished during an outage.
     *
     * @param warnings is told if the store fails
     * @throws MillraceException as {@link #checkFor} does, or if the directory is in use
     */
    public void update(Path directory, Consumer<Diagnostic> warnings) {
        checkFor(directory);
        EntryCursor.translated(() -> {
            try (DirectoryLock lock = DirectoryLock.acquire(directory);
                    BackupThread backup = new BackupThread(address, new RunDirectory(directory), warnings)) {
                backup.start(() -> true);
            }
            return directory;
        });
    }

    /** Throws {@link MillraceException}, as {@link EngineBuilder#start} would, if a directory's restore has begun and not finished. */
    public static void requireNoUnfinishedRestore(Path directory) {
        Restore.requireNoneUnfinished(directory);
    }

    /** Whether a directory has been restored, and no engine has started there since. */
    public static boolean isNewlyRestored(Path directory) {
        return Restore.isMarked(directory);
    }

    /**
     * Has sinks begin empty at the next start, with the results after the newest checkpoint. It is for outputs that are lost, where
     * the journal has been pruned and so no replay can write them again.
     *
     * @throws MillraceException if the directory is in use
     */
    public static void restartSinks(Path directory, Collection<String> sinks) {
        JvmFlags.check();
        EntryCursor.translated(() -> {
            SinkRestart.run(
                    new RunDirectory(directory),
                    sinks.stream()
                            .collect(Collectors.toMap(
                                    sink -> sink, sink -> Counter.key(Counter.Measure.RESULTS, sink))));
            return directory;
        });
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Backup backup && toString().equals(backup.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    /** The address, as it was given. */
    @Override
    public String toString() {
        return address.toString();
    }
}
