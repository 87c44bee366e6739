package io.millrace.internal.dispatch;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.InsufficientCapacityException;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.stage.RingEvent;
import io.millrace.internal.stage.Signal;
import io.millrace.internal.state.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends events round a Disruptor ring to pinned threads. They poll the ring themselves rather than through the
 * Disruptor's event processors, which can neither wake a writer after a failure nor stop without a race.
 *
 * <p>A thread that sleeps is woken by the one that it waits for: a worker by {@link #release}, the collector by a worker,
 * a worker with a full queue by the collector, one that needs a partial window by its peer, and a caller by the ring's last reader. A failure wakes them all.
 */
public final class RingDispatcher implements Dispatcher {
    private static final int LEAST_ENTRIES_FOR_NAPS = 256;

    /** How long a writer at a full ring holds out for a quarter of it, before one free event will do. */
    private static final long REFILL_MILLIS = 1;

    private final RingBuffer<RingEvent> ring;
    private final IdleMode idleMode;
    private final CpuPinner pins;
    private final boolean everyThreadHasACore;
    private final FailureLatch failure;
    private final List<AgentThread> threads = new ArrayList<>();
    private final List<Worker> workers = new ArrayList<>();
    private final Idler[] workerIdlers;
    private final List<Idler> allIdlers = new ArrayList<>();
    private final RingProgress progress;
    private final Poller fullRing;
    private long next;

    public RingDispatcher(Stages stages, DispatchSettings settings, MemoryAccount account, FailureLatch failure) {
        this.failure = failure;
        idleMode = settings.idleMode();
        pins = new CpuPinner(settings);
        everyThreadHasACore = pins.everyThreadHasACore(settings.threads());
        ring = RingBuffer.createSingleProducer(
                () -> new RingEvent(account), settings.ringEntries(), new BusySpinWaitStrategy());
        Sequence last = new Sequence();
        ring.addGatingSequences(last);
        progress = new RingProgress(last, failure);
        fullRing = new Poller(idleMode, everyThreadHasACore);
        workerIdlers = new Idler[settings.workers()];
        Arrays.setAll(workerIdlers, worker -> newIdler());
        if (settings.collectorThread()) {
            addWorkersAndCollector(stages, last);
        } else {
            // A small ring would fill during a nap.
            boolean naps = idleMode == IdleMode.SLEEP && ring.getBufferSize() >= LEAST_ENTRIES_FOR_NAPS;
            addWorker(
                    new Worker(ring, stages::runJoined, stages::caughtUpJoined, progress::advanceTo, stages.contexts())
                            .napping(naps));
        }
        failure.onRecord(this::wakeAll);
        try {
            if (idleMode == IdleMode.SPIN && !everyThreadHasACore) {
                String warning = "There are too few cores for every thread to spin, so they yield instead.";
                settings.warnings().accept(Diagnostic.ofRun(Diagnostic.Kind.SLOW_THREADS, warning));
            }
            threads.forEach(Thread::start);
        } catch (Throwable e) {
            failure.record(e, 0);
            close();
            throw e;
        }
        threads.forEach(AgentThread::awaitPinned);
    }

    private void addWorkersAndCollector(Stages stages, Sequence last) {
        Idler collectorIdler = newIdler();
        for (int i = 0; i < workerIdlers.length; i++) {
            int index = i;
            CollectorWaker waker = new CollectorWaker(collectorIdler, ring.getBufferSize());
            Consumer<RingEvent> body = event -> {
                boolean isEntry = event.signal() == Signal.ENTRY;
                boolean gaveResults = stages.runWorker(index, event);
                // After a failure the worker may stop at any event, and must not owe a wake-up then.
                waker.afterEvent(isEntry && !gaveResults && !failure.isSet());
            };
            Runnable caughtUp = () -> {
                waker.caughtUp();
                stages.keepWarm(index);
            };
            addWorker(new Worker(
                    ring,
                    body,
                    caughtUp,
                    position -> {},
                    List.of(stages.workerContexts().get(index))));
        }
        Idler[] queueIdlers = stages.waiters().stream()
                .map(waiter -> waiter.connect(collectorIdler))
                .toArray(Idler[]::new);
        allIdlers.addAll(List.of(queueIdlers));
        Runnable afterProgress = () -> {
            wake(queueIdlers);
            progress.advanced();
        };
        add("millrace-collector", new Collector(ring, stages, last, afterProgress), collectorIdler);
    }

    private void addWorker(Worker worker) {
        add("millrace-worker-" + workers.size(), worker, workerIdlers[workers.size()]);
        workers.add(worker);
    }

    private void add(String name, Agent agent, Idler idler) {
        int number = threads.size();
        threads.add(new AgentThread(name, agent, idler, failure, () -> pins.pin(number)));
    }

    private Idler newIdler() {
        Idler idler = new Idler(new Poller(idleMode, everyThreadHasACore));
        allIdlers.add(idler);
        return idler;
    }

    private static void wake(Idler[] idlers) {
        for (Idler idler : idlers) {
            idler.wake();
        }
    }

    private void wakeAll() {
        allIdlers.forEach(Idler::wake);
        progress.wakeAll();
    }

    @Override
    public @Nullable RingEvent tryClaim() {
        return ring.hasAvailableCapacity(1) ? ring.get(next) : null;
    }

    @Override
    public long take() {
        try {
            // Unlike next, tryNext does not insist on one thread: the sequencer's lock is what makes it one producer.
            ring.tryNext();
        } catch (InsufficientCapacityException e) {
            throw new IllegalStateException("No event was claimed", e);
        }
        return next++;
    }

    @Override
    public void release(long position) {
        ring.publish(position);
        wake(workerIdlers);
    }

    @Override
    public void caughtUp() {
        // The last entry is on its way, so this adds nothing to its latency.
        RingEvent free = tryClaim();
        if (free != null) {
            free.warm();
        }
    }

    @Override
    public void resumeSlices() {
        allIdlers.forEach(Idler::wake);
    }

    @Override
    public void asJournalGrows(BooleanSupplier chore) {
        workers.get(0).asJournalGrows(chore);
    }

    @Override
    public int capacity() {
        return ring.getBufferSize();
    }

    @Override
    public int filled() {
        // In this order it is never more than the ring holds.
        long released = ring.getCursor();
        return (int) Math.max(0, released - progress.passed());
    }

    @Override
    public boolean ownsCurrentThread() {
        return Thread.currentThread() instanceof AgentThread thread && threads.contains(thread);
    }

    @Override
    public void awaitRoom() throws InterruptedException {
        long oneFree = next - ring.getBufferSize();
        try {
            if (!fullRing.isEndless()) {
                // One wake-up then serves many entries, and comes while the workers still have most of a ring to do.
                long quarterFree = oneFree + ring.getBufferSize() / 4;
                if (!progress.poll(quarterFree, fullRing)) {
                    progress.sleep(quarterFree, REFILL_MILLIS);
                }
            }
            progress.await(oneFree, fullRing);
        } finally {
            fullRing.reset();
        }
    }

    @Override
    public void awaitPassed(long position) throws InterruptedException {
        // The caller may be one thread more than there are cores for, so it does not spin before it sleeps.
        progress.await(position, new Poller(idleMode, everyThreadHasACore && idleMode != IdleMode.SLEEP));
    }

    @Override
    public void sleepUntilPassed(long position) throws InterruptedException {
        progress.await(position, new Poller(IdleMode.SLEEP, false));
    }

    @Override
    public void close() {
        threads.forEach(AgentThread::awaitEnd);
        pins.close();
        for (int i = 0; i < ring.getBufferSize(); i++) {
            ring.get(i).close();
        }
    }
}
