package io.millrace.internal.runtime;

import io.millrace.internal.entry.TimeEntry;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
    private final Failure failure;
    private final LongSupplier clock;
    private final boolean needsClock;
    private final long everyNanos;
    private final List<SourceWatch> watches = new ArrayList<>();
    private final TimeEntry notice = new TimeEntry();
    private final Supplier<Boolean> byHand = this::tickByHand;
    private final Supplier<Boolean> onTime = this::tickOnTime;
    private volatile @Nullable Thread thread;
    private volatile boolean closed;

    Ticker(Run run) {
        sequencer = run.sequencer();
        failure = run.failure();
        clock = run.settings().clock();
        needsClock = run.plan().needsClock();
        long given = run.settings().ticking().everyNanos();
        everyNanos = given == Ticking.AS_NEEDED ? defaultEveryNanos(run.plan()) : given;
        long nowNanos = sequencer.timed(() -> sequencer.silences().begin(run.catalog(), clock.getAsLong()));
        for (Node node : run.plan().nodes()) {
            if (node.operation() instanceof Operation.Read read) {
                watches.add(new SourceWatch(run, node, read.time(), nowNanos));
            }
        }
    }

    /** The clock that a plan's lanes grow quiet by. */
    static QuietClock quietClock(Plan plan, LongSupplier clock) {
        return idleRules(plan).findAny().isPresent() ? new QuietClock.Timed(clock) : QuietClock.UNTIMED;
    }

    private static long defaultEveryNanos(Plan plan) {
        return idleRules(plan)
                .mapToLong(rules -> Math.max(LEAST_DEFAULT_NANOS, rules.idleNanos() / TICKS_PER_IDLE))
                .reduce(DEFAULT_EVERY_NANOS, Math::min);
    }

    private static Stream<TimeRules> idleRules(Plan plan) {
        return plan.nodes().stream()
                .flatMap(node -> node.operation() instanceof Operation.Read read ? Stream.of(read.time()) : Stream.of())
                .filter(TimeRules::hasIdle);
    }

    /** Is called by the thread that starts the engine, so that the ticker's inherits no worker's pin. */
    void start() {
        sequencer.whenTicksAreNeeded(this::startThread);
        if (needsClock || watches.stream().anyMatch(SourceWatch::isNeeded)) {
            sequencer.locked(this::startThread);
        }
    }

    /** Returns whether it has a thread then. The caller holds the sequencer's lock. */
    private boolean startThread() {
        if (thread == null && everyNanos > 0 && sequencer.takesInput()) {
            Thread started = new Thread(this::run, "millrace-ticker");
            started.setDaemon(true);
            started.start();
            thread = started;
        }
        return thread != null;
    }

    private void run() {
        try {
            do {
                long untilNextNanos = everyNanos - Math.floorMod(clock.getAsLong(), everyNanos);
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
        long readingNanos = clock.getAsLong();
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
        long readingNanos = clock.getAsLong();
        sequencer.append(notice.tick());
        watch(readingNanos, Long.MAX_VALUE);
        return true;
    }

    private void watch(long readingNanos, long mostNanos) {
        long nowNanos = sequencer.silences().clock().at(readingNanos);
        for (int i = 0; i < watches.size(); i++) {
            watches.get(i).tick(nowNanos, mostNanos);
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
