package io.millrace.internal.runtime;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.Savepoints;
import io.millrace.internal.checkpoint.SnapshotDisk;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.recovery.WarmUp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.agrona.IoUtil;

/** Runs a {@link WarmUp} on threads of its own, which have ended and freed their memory before the run that it is for has any. */
final class WarmUpRun {
    private WarmUpRun() {}

    /** Gives a locked directory in which no run has begun the warm state as its origin, from which recovery then begins. */
    static void prepare(Plan plan, RunSettings settings, RunDirectory directory) {
        WarmUp warmUp = settings.durability().warmUp();
        if (warmUp != null
                && !JournalCursor.exists(directory.journal())
                && directory.checkpointIds().isEmpty()) {
            toOrigin(plan, settings, warmUp, directory);
        }
    }

    /**
     * Where a run without a directory begins.
     *
     * @param parts takes what the run is to close
     */
    static StartPoint inMemory(Plan plan, RunSettings settings, Consumer<AutoCloseable> parts) {
        WarmUp warmUp = settings.durability().warmUp();
        if (warmUp == null) {
            return StartPoint.empty(JournalCatalog.of(plan.sourceSchemas()));
        }
        try {
            Path temporary = Files.createTempDirectory("millrace-warm-up");
            parts.accept(() -> IoUtil.delete(temporary.toFile(), /* ignoreFailures= */ true));
            return StartPoint.of(toOrigin(plan, settings, warmUp, new RunDirectory(temporary)));
        } catch (IOException e) {
            throw new MillraceException("Cannot make a temporary directory for the warm-up: " + e, e);
        }
    }

    /** A kill leaves only files that the next try replaces. */
    private static Manifest toOrigin(Plan plan, RunSettings settings, WarmUp warmUp, RunDirectory directory) {
        SnapshotDisk disk = settings.durability().snapshotDisk();
        RunDirectory scratch = new RunDirectory(directory.warmUp());
        IoUtil.delete(scratch.path().toFile(), /* ignoreFailures= */ false);
        try {
            Savepoints.delete(directory.origin(), disk);
            disk.createDirectory(scratch.path());
            EngineRun run = new EngineRun(plan, unwatched(settings));
            run.workIn(scratch);
            Manifest[] state = new Manifest[1];
            run.attempt(() ->
                    state[0] = warmUp.state(run, scratch, disk, settings.clock().getAsLong()));
            // What was late on earlier days is no news, so it gives no last warnings.
            run.discard();
            return Savepoints.write(state[0], directory.origin(), disk);
        } catch (IOException e) {
            throw new MillraceException("Cannot store the warm-up's state in " + directory.path() + ": " + e, e);
        } finally {
            IoUtil.delete(scratch.path().toFile(), /* ignoreFailures= */ true);
        }
    }

    private static RunSettings unwatched(RunSettings settings) {
        return new RunSettings(
                settings.dispatch(),
                settings.memoryBytes(),
                settings.state(),
                settings.clock(),
                settings.ticking(),
                settings.durability(),
                gauges -> {});
    }
}
