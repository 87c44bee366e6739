package io.millrace.internal.recovery;

import static java.util.Objects.requireNonNull;

import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Barrier;
import io.millrace.internal.checkpoint.CheckpointStore;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.SnapshotDisk;
import io.millrace.internal.dispatch.IdleMode;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.operator.join.PairOperation;
import io.millrace.internal.operator.source.SourceLanes;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.time.Nanos;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Makes the state that a new run begins with, by running its plan over earlier journals with no sinks. The state is then a savepoint without
 * lanes, so the run needs those journals no more, and its inputs begin anew.
 *
 * @param directories oldest first
 * @param untilNanos the time that all sources move on to afterwards, or {@link Nanos#BEGINNING}
 */
public record WarmUp(List<Path> directories, long untilNanos) {
    public WarmUp {
        if (directories.isEmpty()) {
            throw new IllegalArgumentException("A warm-up needs the directory of at least one run.");
        }
        if (untilNanos == Nanos.END) {
            throw new IllegalArgumentException("A warm-up until the end of time would make every row late.");
        }
    }

    /**
     * Runs the journals, and returns the state after them.
     *
     * @param run one that serves only for this
     * @param scratch takes the state's files
     */
    public Manifest state(Launcher run, RunDirectory scratch, SnapshotDisk disk, long nowNanos) {
        requireNoLookup(run.plan());
        run.failure().inputIsJournaled();
        SplicedReplay replay = new SplicedReplay(
                run, directories.stream().map(RunDirectory::new).toList(), Replay.Range.ALL, IdleMode.SLEEP);
        Stages stages = replay.stages();
        stages.collector().leaveOutSinks();
        replay.sendAll(stages, /* endsInput= */ false);
        moveTimeOn(run, replay, stages, nowNanos);

        JobIdentity job = JobIdentity.of(run.plan(), stages.start().state());
        CheckpointStore store = new CheckpointStore(scratch, disk, UUID.randomUUID(), job, null);
        try {
            Barrier barrier = store.begin();
            run.signals().pass(barrier);
            barrier.cut();
            return withoutLanes(store.commit(barrier).stateAt(0), run.plan());
        } catch (RuntimeException | Error e) {
            stages.abandonCheckpoints();
            throw e;
        }
    }

    /** Its rows wait for the table's end, which a warm-up holds back. They would all leave in the new run, joined to each day's table. */
    private static void requireNoLookup(Plan plan) {
        for (Node node : plan.nodes()) {
            if (node.operation() instanceof PairOperation join && join.waitsForTable()) {
                throw new MillraceException(Message.of(
                        "The {} looks rows up in a table, which must end before they can pass, and in a warm-up no input ends. Leave out {}, or join the table by time.",
                        node,
                        Setting.WARM_UP));
            }
        }
    }

    /**
     * A source that had ended has given all its results, so it moves on to the newest row, which closes what the end of time would have, short
     * of any window that a new row may still fall into. Any other stays where its run left it.
     */
    private void moveTimeOn(Launcher run, SplicedReplay replay, Stages stages, long nowNanos) {
        run.signals().drain();
        Set<String> sources = run.plan().sourceSchemas().keySet();
        long newest = sources.stream()
                .map(name -> requireNonNull(stages.source(replay.lanesOf(name).source())))
                .mapToLong(source -> source.lanes().greatestTime())
                .max()
                .orElseThrow();
        long clockNanos = Math.min(untilNanos, nowNanos);
        for (String source : sources) {
            LaneSplicer lanes = replay.lanesOf(source);
            long time = replay.hasFinished() || lanes.isEndHeld() ? Math.max(newest, untilNanos) : untilNanos;
            if (time != Nanos.BEGINNING) {
                lanes.moveOnTo(time, clockNanos);
            }
        }
    }

    private static Manifest withoutLanes(Manifest state, Plan plan) {
        Map<String, List<Long>> scalars = new TreeMap<>(state.scalars());
        JournalCatalog earlier = state.decodeCatalog();
        JournalCatalog catalog = JournalCatalog.of(plan.sourceSchemas());
        for (String source : plan.sourceSchemas().keySet()) {
            List<Long> saved = requireNonNull(scalars.get(Node.nameOfSource(source)));
            // An upgrade must know how far the input goes that the new journal lacks. Rows before the watermark are
            // late there.
            long watermark = saved.get(0);
            long passed = watermark == Nanos.BEGINNING ? watermark : watermark - 1;
            catalog.markWarmed(
                    source,
                    earlier.source(source).lanes().stream()
                            .mapToLong(lane -> SourceLanes.latestOf(lane, saved))
                            .reduce(Math.max(passed, earlier.warmedUntil(source)), Math::max));
            scalars.put(Node.nameOfSource(source), SourceLanes.savedWithoutLanes(saved));
        }
        return state.withInputs(catalog, scalars);
    }
}
