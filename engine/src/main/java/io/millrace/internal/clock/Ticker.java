package io.millrace.internal.clock;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.HealthCheck;
import io.millrace.internal.dispatch.FailureLatch;
import io.millrace.internal.dispatch.Uninterruptibly;
import io.millrace.internal.entry.ControlEntry;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Journals the passing of time in a live engine: the clock, and the quiet time of idle lanes. It has a thread only if the
 * job has a use for one. Any thread but the engine's own may call it.
 */
public final class Ticker implements AutoCloseable {
    private static final long DEFAULT_EVERY_NANOS = 100_000_000;
    private static final long LEAST_DEFAULT_NANOS = 1_000_000;
    private static final int TICKS_PER_IDLE = 4;

    /** Keeps the thread from spinning on a clock that stands still just before a tick. */
    private static final long LEAST_SLEEP_NANOS = 100_000;

    private final Sequencer sequencer;
    private final FailureLatch failure;
    private final boolean needsClock;
    private final long everyNanos;
    private final boolean needsThread;
    private final Consumer<Diagnostic> warnings;
    private final List<SourceIdleMonitor> idleMonitors = new ArrayList<>();
    private final List<StallDetector> stallDetectors = new ArrayList<>();
    private final ControlEntry notice = new ControlEntry();
    private final Supplier<Boolean> byHand = this::tickByHand;
    private final Supplier<Boolean> onTime = this::tickOnTime;
    private volatile @Nullable Thread thread;
    private volatile boolean closed;

    public Ticker(
            Plan plan, Sequencer sequencer, FailureLatch failure, TickSettings ticking, Consumer<Diagnostic> warnings) {
        this.sequencer = sequencer;
        this.failure = failure;
        this.warnings = warnings;
        needsClock = plan.needsClock();
        boolean hasIdle = false;
        long leastIdleNanos = Long.MAX_VALUE;
        long nowNanos =
                sequencer.timed(() -> sequencer.idleTrackers().begin(sequencer.catalog(), sequencer.readClock()));
        for (Node node : plan.nodes()) {
            if (node.operation() instanceof Operation.Read read) {
                SourceRecord source = sequencer.catalog().source(node.name());
                TimeRules rules = read.time();
                idleMonitors.add(new SourceIdleMonitor(source, rules, sequencer));
                if (ticking.stallNanos() > 0 && !rules.isIngest() && StallDetector.holdsWindowsBack(plan, node)) {
                    stallDetectors.add(new StallDetector(source, rules, sequencer, ticking.stallNanos(), nowNanos));
                }
                if (rules.hasIdle()) {
                    leastIdleNanos = Math.min(leastIdleNanos, rules.idleNanos());
                    hasIdle = true;
                }
            }
        }
        long neededNanos =
                Math.max(LEAST_DEFAULT_NANOS, Math.min(DEFAULT_EVERY_NANOS, leastIdleNanos / TICKS_PER_IDLE));
        everyNanos = ticking.everyNanos() == TickSettings.AS_NEEDED ? neededNanos : ticking.everyNanos();
        needsThread = needsClock || hasIdle || !stallDetectors.isEmpty();
    }

    /** One for each source that can stall windows. */
    public List<? extends HealthCheck> stallChecks() {
        return stallDetectors;
    }

    /** Is called by the thread that starts the engine, so that the ticker's inherits no worker's pin. */
    public void start() {
        sequencer.whenTicksAreNeeded(this::startThread);
        if (needsThread) {
            sequencer.runLocked(this::startThread);
        }
    }

    /** The caller holds the sequencer's lock. */
    private void startThread() {
        if (thread == null && everyNanos > 0 && sequencer.takesInput()) {
            Thread started = new Thread(this::run, "millrace-ticker");
            started.setDaemon(true);
            started.start();
            thread = started;
        }
    }

    private void run() {
        try {
            do {
                long untilNextNanos = everyNanos - Math.floorMod(sequencer.readClock(), everyNanos);
                LockSupport.parkNanos(Math.max(LEAST_SLEEP_NANOS, untilNextNanos));
            } while (!closed && sequencer.timed(onTime));
        } catch (Throwable e) {
            failure.record(e, 0);
        }
    }

    /** Returns whether there may be more ticks. */
    private boolean tickOnTime() {
        if (!sequencer.takesInput()) {
            return false;
        }
        long readingNanos = sequencer.readClock();
        boolean hasRoom = sequencer.hasRoom();
        // A tick that is long overdue means that the process stood still, and its feeds with it.
        watch(readingNanos, hasRoom ? Nanos.plus(everyNanos, everyNanos) : 0);
        long dueNanos = Nanos.minus(readingNanos, Math.floorMod(readingNanos, everyNanos));
        if (hasRoom && needsClock && sequencer.clockNanos() < dueNanos) {
            sequencer.appendUnlessFailed(notice.tick());
        }
        return true;
    }

    /** Ticks now, and waits for room if it must. Once the input has been finished, it does nothing. */
    public void tick() {
        sequencer.timed(byHand);
        failure.check();
    }

    private boolean tickByHand() {
        sequencer.checkOpen();
        if (!sequencer.takesInput()) {
            return false;
        }
        long readingNanos = sequencer.readClock();
        sequencer.append(notice.tick());
        watch(readingNanos, Long.MAX_VALUE);
        return true;
    }

    private void watch(long readingNanos, long mostNanos) {
        long nowNanos = sequencer.idleTrackers().clock().at(readingNanos);
        for (int i = 0; i < idleMonitors.size(); i++) {
            idleMonitors.get(i).tick(nowNanos, mostNanos);
        }
        for (int i = 0; i < stallDetectors.size(); i++) {
            stallDetectors.get(i).tick(nowNanos, mostNanos, warnings);
        }
    }

    @Override
    public void close() {
        closed = true;
        Thread running = thread;
        if (running != null) {
            LockSupport.unpark(running);
            Uninterruptibly.await(running::join);
        }
    }
}
