package io.millrace.internal.recovery;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Barrier;
import io.millrace.internal.checkpoint.CheckpointStore;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.Savepoints;
import io.millrace.internal.dispatch.FailureLatch;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.dispatch.Uninterruptibly;
import io.millrace.internal.journal.write.JournalPruner;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.metrics.CheckpointGauge;
import io.millrace.internal.operator.sink.SinkOperator;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.sequencer.SignalSender;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes checkpoints on a thread of its own, one at a time: on an interval, on demand and at the stop. It sends a barrier,
 * waits for the stages to pass it, forces the journal, the sinks and the snapshots, and only then commits the manifest.
 * Any thread but the engine's own may call it.
 */
public final class Checkpointer implements AutoCloseable {
    /** How long after a takeover the first checkpoint comes. It saves all state, and should not hold up the input that has waited. */
    private static final long DEFERRED_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final RunDirectory directory;
    private final CheckpointStore store;
    private final Sequencer sequencer;
    private final SignalSender signals;
    private final JournalWriter journal;
    private final JournalPruner pruner;
    private final Stages stages;
    private final CheckpointGauge log;
    private final DurabilitySettings durability;
    private final Consumer<Diagnostic> warnings;
    private final FailureLatch failure;
    private final ScheduledThreadPoolExecutor executor;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    /** The last checkpoint before a provisional end, once that has begun. Only its own thread uses it. */
    private @Nullable Manifest beforeEnd;

    /** What is to follow a first checkpoint that has been deferred, until that is taken. */
    private @Nullable Runnable afterFirst;

    Checkpointer(
            Launcher run,
            DurabilitySettings durability,
            RunDirectory directory,
            CheckpointStore store,
            JournalWriter journal,
            Stages stages) {
        this.directory = directory;
        this.store = store;
        this.sequencer = run.sequencer();
        this.signals = run.signals();
        this.journal = journal;
        this.stages = stages;
        this.log = new CheckpointGauge(journal);
        this.durability = durability;
        this.pruner = new JournalPruner(directory.journal(), durability.disk());
        this.warnings = run::warn;
        this.failure = run.failure();
        executor = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "millrace-checkpoints");
            thread.setDaemon(true);
            threads.add(thread);
            return thread;
        });
        // Now, so that it inherits no pin from whichever thread first asks for a checkpoint.
        executor.prestartCoreThread();
    }

    /** Takes a first checkpoint, which fixes the job and spares the next start this one's replay, and goes on by the interval. */
    @SuppressWarnings("FutureReturnValueIgnored") // A checkpoint that fails stops the engine, which reports it.
    public void start() {
        long everyNanos = durability.checkpointEveryNanos();
        if (afterFirst == null) {
            // What a sink cut back in recovery must not return with the next loss of power.
            forceSinks();
            Manifest first = checkpoint();
            log.startedWith(first, directory.manifest(first.id()));
        } else {
            executor.schedule(this::take, DEFERRED_NANOS, TimeUnit.NANOSECONDS);
        }
        if (everyNanos > 0) {
            executor.scheduleWithFixedDelay(this::take, everyNanos, everyNanos, TimeUnit.NANOSECONDS);
        }
    }

    /**
     * Has {@link #start} leave the first checkpoint for a moment later, as after a takeover.
     *
     * @param newest the directory's newest checkpoint. The stages did not begin from it, so no snapshot can build on its own.
     */
    void deferFirst(Manifest newest, Runnable afterwards) {
        afterFirst = afterwards;
        store.saveWholeNext();
        log.startedWith(newest, directory.manifest(newest.id()));
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    public CheckpointGauge log() {
        return log;
    }

    public RunDirectory directory() {
        return directory;
    }

    public Manifest checkpoint() {
        return onOwnThread(this::take);
    }

    /** A savepoint that cannot be written harms nothing, so the engine goes on. */
    public Manifest savepoint(Path savepoint) {
        return onOwnThread(() -> Savepoints.write(take(), savepoint, durability.snapshotDisk()));
    }

    /** Takes the checkpoint that the next start goes back to, and has all that follows marked as provisional. */
    public void beginProvisionalEnd() {
        onOwnThread(() -> {
            Manifest last = take();
            if (beforeEnd == null) {
                signals.beginProvisionalEnd(journal);
                beforeEnd = last;
            }
            return last;
        });
    }

    private Manifest onOwnThread(Supplier<Manifest> task) {
        sequencer.checkCaller();
        try {
            return CompletableFuture.supplyAsync(task, executor).join();
        } catch (RejectedExecutionException e) {
            failure.check();
            throw new IllegalStateException("The engine has been closed.", e);
        } catch (CompletionException e) {
            failure.check();
            throw new MillraceException(Message.of("{}", e.getCause()), e.getCause());
        }
    }

    private Manifest take() {
        if (beforeEnd != null) {
            return beforeEnd;
        }
        return orFail(() -> {
            Manifest manifest = store.at(journal.lastSequence());
            if (manifest == null || failure.isSet()) {
                manifest = write();
            }
            if (afterFirst != null) {
                forceSinks();
                afterFirst.run();
                afterFirst = null;
            }
            return durability.retention().equals(PruneLimits.ALL) ? manifest : prune(manifest);
        });
    }

    private Manifest orFail(Supplier<Manifest> work) {
        try {
            return work.get();
        } catch (Throwable e) {
            failure.record(e, 0);
            stages.abandonCheckpoints();
            throw e;
        }
    }

    private Manifest write() {
        long startNanos = System.nanoTime();
        Barrier barrier = store.begin();
        signals.pass(barrier);
        barrier.cut();
        journal.force();
        forceSinks();
        failure.abandonIfSet();
        Manifest manifest = store.commit(barrier);
        log.taken(manifest, startNanos);
        return manifest;
    }

    private void forceSinks() {
        sequencer.whileCallingSinks(() -> stages.sinks().forEach(SinkOperator::force));
    }

    /** State cannot be rebuilt from a journal that is pruned, so this checks the snapshots first. */
    private Manifest prune(Manifest newest) {
        JournalPruner.Surplus surplus =
                durability.retention().surplus(pruner, store.neededSequence(), newest.clockNanos());
        if (surplus.isEmpty()) {
            return newest;
        }
        Optional<String> damage = store.checkSharedFiles();
        if (damage.isPresent()) {
            String remedy = "The journal is kept, and all state is being saved anew if it can be read.";
            warnings.accept(Diagnostic.ofRun(Diagnostic.Kind.DAMAGE, "{}. {}", damage.get(), remedy));
            return write();
        }
        long bytes = surplus.bytes();
        surplus.delete();
        log.pruned(bytes);
        return newest;
    }

    private void takeLast() {
        if (failure.isSet()) {
            return;
        }
        if (beforeEnd == null) {
            take();
        } else if (sequencer.locked(stages.start().catalog()::isFinished)) {
            orFail(this::write);
        }
    }

    /** Takes the last checkpoint, unless the engine has failed. Input has been refused by now. */
    @Override
    public void close() {
        // If it fails, the failure latch has the cause.
        CompletableFuture<?> last = CompletableFuture.runAsync(this::takeLast, executor);
        last.handle((nothing, thrown) -> nothing).join();
        executor.shutdown();
        threads.forEach(thread -> Uninterruptibly.await(thread::join));
    }
}
