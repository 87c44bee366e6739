package io.millrace.internal.recovery;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Diagnostic.Kind;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Lineage;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.ManifestFormat;
import io.millrace.internal.checkpoint.ProvisionalEnd;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.Savepoints;
import io.millrace.internal.checkpoint.StrayJoins;
import io.millrace.internal.dispatch.IdleMode;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.EntryCursor;
import io.millrace.internal.entry.EntryType;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.Widening;
import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.repair.ProvisionalFiles;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.time.Nanos;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a plan over a journal that it only reads, from the newest state that is at or before the range asked for. */
public final class Replay {
    private final Launcher run;
    private final RunDirectory directory;
    private final Range range;

    /**
     * The entries whose results are wanted, as {@code [from, to)} on the journal clock.
     *
     * @param speed journal time to real time, or 0 for as fast as it can be
     * @param rows for the sources whose rows are not all run, by name
     * @param followsUntil null to end where the journal does now; otherwise it says when to stop waiting for more
     */
    public record Range(
            long fromNanos,
            long toNanos,
            double speed,
            End end,
            Map<String, EventTimes> rows,
            @Nullable BooleanSupplier followsUntil) {
        public static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE, 0, End.AS_JOURNALED, Map.of(), null);

        boolean follows() {
            return followsUntil != null;
        }

        boolean isStopped() {
            return followsUntil != null && followsUntil.getAsBoolean();
        }
    }

    /** The event times of a source's rows that are run. Both ends count. */
    public record EventTimes(long least, long greatest) {}

    /** What becomes of the input's end. */
    public enum End {
        AS_JOURNALED,
        ADDED,
        LEFT_OUT
    }

    Replay(Launcher run, RunDirectory directory, Range range) {
        this.run = run;
        this.directory = directory;
        this.range = range;
    }

    /** Runs the journals of one or more directories, as one input. */
    public static void run(Launcher run, List<RunDirectory> directories, Range range, IdleMode idleMode) {
        run.failure().inputIsJournaled();
        if (directories.size() == 1 && range.rows().isEmpty()) {
            new Replay(run, directories.get(0), range).run(idleMode);
        } else {
            new SplicedReplay(run, directories, range, idleMode).run();
        }
        if (range.end() == End.ADDED) {
            run.sequencer().finish();
        }
    }

    private void run(IdleMode idleMode) {
        long endSequence = endSequence();
        ReplayPace pace = new ReplayPace(run, range);
        try (JournalCursor cursor =
                Widening.open(directory.journal(), run.plan().sourceSchemas())) {
            Stages stages = fromCheckpoint(cursor).orElseGet(() -> run.stagesAt(withoutCheckpoint(cursor)));
            stages.collector().muteBefore(range.fromNanos());
            run.launch(stages).recovered();
            if (stages.start().state() == null) {
                stages.defineIdsBefore(cursor);
            } else {
                cursor.seek(stages.start().sequence() + 1);
            }
            ReplayFeed feed =
                    new ReplayFeed(run, directory, cursor, run.sequencer().catalog(), range, idleMode);
            try {
                while (feed.next() && cursor.sequence() < endSequence && pace.awaitTurn(cursor.clockNanos())) {
                    if (feed.beginsProvisionalEnd()) {
                        run.signals().replayProvisionalEnd();
                    }
                    run.sequencer().replay(cursor);
                }
            } catch (JournalException e) {
                run.failure().record(e, cursor.sequence() + 1);
                run.failure().check();
            }
        }
    }

    /** The first entry that is left out as part of the input's end. */
    long endSequence() {
        return range.end() == End.LEFT_OUT && !range.follows() ? firstOfEnd() : Long.MAX_VALUE;
    }

    /** The first entry of a provisional end, or else the first that ends anything after the last rows. */
    private long firstOfEnd() {
        Optional<ProvisionalFiles> provisional = ProvisionalEnd.in(directory);
        if (provisional.isPresent()) {
            return provisional.get().firstSequence();
        }
        long first = Long.MAX_VALUE;
        try (EntryCursor entries = EntryCursor.open(directory.journal())) {
            while (entries.next()) {
                EntryType type = entries.entry().type();
                if (type == EntryType.ROWS) {
                    first = Long.MAX_VALUE;
                } else if (type == EntryType.END_LANE || type == EntryType.FINISH) {
                    first = Math.min(first, entries.sequence());
                }
            }
        }
        return first;
    }

    private Optional<Stages> fromCheckpoint(JournalCursor cursor) {
        if (range.fromNanos() == Long.MIN_VALUE || run.plan().parameters().anyPinned()) {
            return Optional.empty();
        }
        for (long id : directory.checkpointIds()) {
            try {
                Manifest manifest = ManifestFormat.read(directory.manifest(id));
                // A checkpoint at the very clock of the range may come after entries that are in it.
                if (manifest.clockNanos() < range.fromNanos()
                        && manifest.journalId().equals(cursor.journalId())
                        && manifest.sequence() + 1 >= cursor.firstSequence()
                        && !(range.follows() && manifest.isProvisional())
                        && isOfThisJob(manifest)) {
                    return Optional.of(run.stagesAt(StartPoint.of(manifest.stateAt(manifest.sequence()))));
                }
            } catch (SnapshotException e) {
                run.warn(Diagnostic.ofRun(Kind.DAMAGE, "The replay passes over checkpoint {}. {}.", id, e));
            }
        }
        return Optional.empty();
    }

    private boolean isOfThisJob(Manifest manifest) {
        JobIdentity job = JobIdentity.of(run.plan(), manifest).withoutSinks();
        return job.differencesFrom(new StrayJoins(run.plan(), manifest).job().withoutSinks())
                .isEmpty();
    }

    private boolean hasOtherCode(Manifest manifest) {
        Map<String, Identity> stored = manifest.job().parts();
        return JobIdentity.of(run.plan(), manifest).withoutSinks().parts().entrySet().stream()
                .anyMatch(part -> Lineage.in(part.getValue())
                        .filter(lineage -> lineage.hasOtherCode(stored.get(part.getKey())))
                        .isPresent());
    }

    private StartPoint withoutCheckpoint(JournalCursor cursor) {
        if (cursor.firstSequence() == 1 && isSoundBeforeRange(cursor)) {
            cursor.seek(1);
            return beginning(cursor);
        }
        // Some earlier input is missing in any case, so none of it is run.
        cursor.seekFileAt(Nanos.minus(range.fromNanos(), 1));
        JournalCatalog catalog = JournalCatalog.decode(cursor.preamble());
        long sequence = cursor.sequence();
        long clockNanos = cursor.clockNanos();
        Entry entry = new Entry();

        while (cursor.next() && cursor.clockNanos() < range.fromNanos()) {
            catalog.apply(entry.wrap(cursor.payloadAddress(), cursor.payloadBytes()));

            sequence = cursor.sequence();
            clockNanos = cursor.clockNanos();
        }
        warnOfPartialWindows(
                "The replay begins at entry " + (sequence + 1) + " with no checkpoint of this job before it");
        return new StartPoint(catalog, sequence, clockNanos, null);
    }

    private boolean isSoundBeforeRange(JournalCursor cursor) {
        try {
            boolean more = true;
            while (more && cursor.clockNanos() < range.fromNanos()) {
                more = cursor.next();
            }
            return true;
        } catch (JournalDamageException e) {
            return false;
        }
    }

    StartPoint beginning(JournalCursor cursor) {
        JournalCatalog catalog = JournalCatalog.decode(cursor.preamble());
        if (catalog.isFromSavepoint()) {
            Manifest origin = Savepoints.read(directory.origin());
            if (isOfThisJob(origin)) {
                if (hasOtherCode(origin)) {
                    run.warn(Diagnostic.ofRun(
                            Kind.DOUBTFUL_RESULTS,
                            "The journal in {} goes on from state that was made with other filters or expressions, so the first results are partly theirs.",
                            directory.path()));
                }
                return StartPoint.of(origin);
            }
            warnOfPartialWindows("The journal goes on from a savepoint of another job");
        }
        return StartPoint.empty(catalog);
    }

    private void warnOfPartialWindows(String why) {
        run.warn(Diagnostic.ofRun(Kind.DOUBTFUL_RESULTS, "{}, so the first windows are partial.", why));
    }
}
