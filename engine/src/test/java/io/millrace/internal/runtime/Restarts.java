package io.millrace.internal.runtime;

import io.millrace.internal.checkpoint.Barrier;
import io.millrace.internal.checkpoint.CheckpointStore;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.ManifestFormat;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.clock.TickSettings;
import io.millrace.internal.dispatch.DispatchSettings;
import io.millrace.internal.dispatch.IdleMode;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.recovery.DurabilitySettings;
import io.millrace.internal.recovery.PruneLimits;
import io.millrace.internal.sequencer.SignalSender;
import io.millrace.internal.stage.LatencyClock;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs a journal through a plan, and after every few entries takes a real checkpoint, throws the engine away, and
 * restores the checkpoint on another number of workers. It only reads the journal, so a restart takes a millisecond.
 */
public final class Restarts {
    private Restarts() {}

    /** Returns the last checkpoint. */
    public static Manifest run(Plan plan, Path recorded, Path scratch, int entriesBetween, StateSettings state) {
        RunDirectory directory = new RunDirectory(scratch);
        try (JournalCursor cursor = JournalCursor.open(new RunDirectory(recorded).journal())) {
            Manifest manifest = null;
            StartPoint start = StartPoint.empty(JournalCatalog.decode(cursor.preamble()));
            for (int round = 0; cursor.next(); round++) {
                RunSettings settings = settings((round + entriesBetween - 1) % 7 % 4, state);
                CheckpointStore store = new CheckpointStore(
                        directory,
                        settings.durability().snapshotDisk(),
                        cursor.journalId(),
                        JobIdentity.of(plan),
                        manifest);
                EngineRun run = new EngineRun(plan, settings);
                run.workIn(directory);
                try {
                    Stages stages = run.stagesAt(start);
                    SignalSender control = run.launch(stages);
                    // The recorded run took no checkpoint here, so it did not define its ids again.
                    stages.defineIdsBefore(cursor);
                    cursor.next();
                    int entries = 0;
                    do {
                        run.sequencer().replay(cursor);
                    } while (++entries < entriesBetween && cursor.next());
                    Barrier barrier = store.begin();
                    control.pass(barrier);
                    barrier.cut();
                    manifest = ManifestFormat.read(
                            directory.manifest(store.commit(barrier).id()));
                } finally {
                    run.close();
                }
                start = StartPoint.of(manifest);
            }
            return manifest;
        }
    }

    private static RunSettings settings(int workers, StateSettings state) {
        DurabilitySettings durability = new DurabilitySettings(
                new JournalSettings(1 << 20, 0), WatchedDisk.UNFORCED, false, 0, PruneLimits.ALL, null, null, null);
        return new RunSettings(
                new DispatchSettings(
                        workers, workers > 1, List.of(), IdleMode.YIELD, 4, 16, LatencyClock.SEPARATE, message -> {}),
                state.onRocksDb() ? 64 << 20 : Long.MAX_VALUE,
                state,
                () -> 0,
                TickSettings.NONE,
                durability,
                gauges -> {});
    }
}
