package io.millrace.internal.sequencer;

import io.millrace.internal.dispatch.DispatchSettings;
import io.millrace.internal.dispatch.Dispatcher;
import io.millrace.internal.dispatch.FailureLatch;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.entry.ControlEntry;
import io.millrace.internal.entry.EntryType;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.PendingEntry;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.entry.SymbolTable;
import io.millrace.internal.entry.TimeIndexer;
import io.millrace.internal.journal.InliningBarrier;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.stage.LatencyClock;
import io.millrace.internal.stage.RingEvent;
import io.millrace.internal.stage.Signal;
import io.millrace.internal.state.memory.Memory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/**
 * Puts all input in one order. Behind one lock, on the caller's thread, it finds room for an entry, stamps it with a
 * number and the clock, journals it, and only then lets the stages see it. Any thread but the engine's own may call it.
 */
public final class Sequencer {
    private static final int BULK_ROWS = 512;

    private static final long FAILED = -1;

    private final ReentrantLock lock = new ReentrantLock();
    private final RingPublisher publisher;
    private final Dispatcher dispatch;
    private final JournalCatalog catalog;
    private final LongSupplier clock;
    private final LaneIdleTrackers idleTrackers;
    private final Presorter presorter;
    private final ParameterTracker parameters;
    private final FailureLatch failure;
    private final LatencyClock stopwatch;
    private final SymbolTable symbols = new SymbolTable();
    private final Map<LaneRecord, String> labels = new ConcurrentHashMap<>();

    /** {@link #send}, {@linkplain InliningBarrier outlined}. */
    private final MethodHandle send = InliningBarrier.method(
            MethodHandles.lookup(),
            this,
            "send",
            MethodType.methodType(boolean.class, LaneRecord.class, PendingEntry.class, boolean.class));

    private @Nullable JournalWriter journal;
    private @Nullable TimeIndexer indexer;

    /** Of the lane that sent rows last. */
    private boolean isLaneBounded;

    private Runnable startTicking = () -> {};
    private long sequence;
    private long clockNanos;

    /** What the clock said for the last new entry. It is behind the entry's own clock if it has stepped back. */
    private long readingNanos;

    private volatile boolean stopping;
    private volatile @Nullable Thread callingSinks;

    public Sequencer(
            RingPublisher publisher, StartPoint start, Plan plan, DispatchSettings settings, LongSupplier clock) {
        this.publisher = publisher;
        this.dispatch = publisher.dispatch();
        this.catalog = start.catalog();
        this.sequence = start.sequence();
        this.clockNanos = start.clockNanos();
        this.clock = clock;
        this.stopwatch = settings.stopwatch();
        this.idleTrackers = new LaneIdleTrackers(new IdleClock(plan, clock));
        this.presorter = new Presorter(plan, catalog, settings, dispatch);
        this.parameters = new ParameterTracker(plan.parameters(), catalog.parameters());
        this.failure = publisher.failure();
    }

    /** From now on entries are appended to this journal, whose earlier ones have all been replayed. */
    public void journalTo(JournalWriter writer, boolean sync) {
        runLocked(() -> {
            if (sync) {
                publisher.forceFirst(writer);
            }
            journal = writer;
            indexer = new TimeIndexer(catalog, writer.stretches());
            dispatch.asJournalGrows(JournalPagers.attach(writer, sync));
        });
    }

    /** Sends the entries that follow a cursor, for as long as each is wanted. Damage ends the run after those before it. */
    public void replayWhile(JournalCursor cursor, Predicate<JournalCursor> wanted) {
        try {
            while (cursor.next() && wanted.test(cursor)) {
                replay(cursor);
            }
        } catch (JournalException e) {
            failure.record(e, cursor.sequence() + 1);
            failure.check();
        }
    }

    /** Sends the entry at a cursor, which is journaled already. */
    public void replay(JournalCursor cursor) {
        lock.lock();
        try {
            RingEvent event = publisher.claimForReplay();
            event.startAt(LatencyClock.NOT_STARTED);
            Memory.copy(cursor.payloadAddress(), event.prepare(cursor.payloadBytes()), cursor.payloadBytes());
            sequence = cursor.sequence();
            clockNanos = cursor.clockNanos();
            catalog.apply(event.entry());
            publisher.release(take(event));
        } finally {
            lock.unlock();
        }
    }

    /** Sends an entry that is made from a journaled one, under the next number. The clock does not go back for it. */
    public void replay(PendingEntry draft, long entryClockNanos) {
        lock.lock();
        try {
            RingEvent event = publisher.claimForReplay();
            event.startAt(LatencyClock.NOT_STARTED);
            draft.copyTo(event.prepare(draft.measure(symbols)), symbols);
            sequence++;
            clockNanos = Math.max(clockNanos, entryClockNanos);
            catalog.apply(event.entry());
            publisher.release(take(event));
        } finally {
            lock.unlock();
        }
    }

    /** Journals and sends an entry of a lane. Without waiting, it returns false if that would have been needed. */
    public boolean publish(LaneRecord lane, PendingEntry draft, boolean wait) {
        checkCaller();
        idleTrackers.clock().enter();
        try {
            return (boolean) send.invokeExact(lane, draft, wait);
        } catch (Throwable e) {
            LangUtil.rethrowUnchecked(e);
            return false;
        } finally {
            idleTrackers.clock().leave();
        }
    }

    boolean send(LaneRecord lane, PendingEntry draft, boolean wait) {
        if (wait) {
            lock.lock();
        } else if (!lock.tryLock()) {
            return false;
        }
        long position;
        try {
            checkOpen(lane);
            if (!wait && !hasRoom()) {
                return false;
            }
            isLaneBounded = lane.isBounded();
            if (!publisher.releasesInGroups()) {
                append(draft);
                return true;
            }
            RingEvent event = publisher.claim();
            position = journal(draft, event);
            if (position == FAILED) {
                failure.check();
            }
            note(event);
        } finally {
            lock.unlock();
        }
        publisher.release(position);
        failure.check();
        return true;
    }

    /** Its sources never change; all else in it is guarded by the lock. */
    public JournalCatalog catalog() {
        return catalog;
    }

    public ParameterTracker parameters() {
        return parameters;
    }

    /** Reads the engine's clock. Any thread may. */
    public long readClock() {
        return clock.getAsLong();
    }

    /** Without the lock, only its figures may be read. */
    public RingPublisher publisher() {
        return publisher;
    }

    /** Returns the lasting id of a text. */
    public int register(byte[] utf8) {
        return locked(() -> symbols.register(utf8));
    }

    /** The text of a registered id. Any thread may ask. */
    public String textOf(int id) {
        return symbols.textOf(id);
    }

    /** Finds a lane by its name, or opens it. */
    public LaneRecord lane(SourceRecord source, String name, boolean bounded) {
        return timed(() -> {
            checkOpen();
            LaneRecord known = source.findLane(name, bounded);
            if (known != null) {
                return known;
            }
            if (catalog.isFinished() || source.isEnded()) {
                throw new IllegalStateException("The source '" + source.name() + "' has ended, so the lane '" + name
                        + "' cannot be opened. Open all lanes of a source before ending any.");
            }
            append(ControlEntry.openLane(source.index(), source.lanes().size(), name, bounded));
            return source.lanes().get(source.lanes().size() - 1);
        });
    }

    public void label(LaneRecord lane, String label) {
        labels.put(lane, label);
    }

    /** What messages call a lane. It takes no lock. */
    public String labelOf(SourceRecord source, LaneRecord lane) {
        return labels.getOrDefault(lane, "the lane '" + lane.name() + "' of the source '" + source.name() + "'");
    }

    /** Ends a lane, unless it has ended. */
    public void end(SourceRecord source, LaneRecord lane) {
        timed(() -> {
            if (!lane.isEnded()) {
                checkOpen();
                append(ControlEntry.endLane(source.index(), lane.index()));
            }
            return lane;
        });
    }

    /** Ends all input, unless it has ended. */
    public void finish() {
        runLocked(() -> {
            if (!catalog.isFinished()) {
                checkOpen();
                append(ControlEntry.finish());
            }
        });
    }

    /** Returns once no more input can be journaled. */
    public void refuseInput() {
        stopping = true;
        // Waits for a writer that holds the lock.
        runLocked(() -> {});
    }

    /** Reads or changes what the lock guards, such as the catalog. */
    public <T> T locked(Supplier<T> action) {
        checkCaller();
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    /** Like {@link #locked}, for an action without a result. */
    public void runLocked(Runnable action) {
        locked(() -> {
            action.run();
            return true;
        });
    }

    /** Like {@link #locked}, for an action that may wait for the engine: no lane grows quiet meanwhile. */
    public <T> T timed(Supplier<T> action) {
        idleTrackers.clock().enter();
        try {
            return locked(action);
        } finally {
            idleTrackers.clock().leave();
        }
    }

    /** Sets the quiet time after which a lane holds no other back, and sees to it that the engine ticks. */
    public void leaveOutAfter(LaneIdleTracker idleTracker, long nanos, TimeRules rules) {
        runLocked(() -> {
            idleTracker.leaveOutAfter(nanos, rules);
            startTicking.run();
        });
    }

    /** Takes what starts the ticker's thread if it has none. That is run under the lock. */
    public void whenTicksAreNeeded(Runnable start) {
        runLocked(() -> startTicking = start);
    }

    /** A function or sink that called the engine would wait for itself, or change the order of results. */
    public void checkCaller() {
        if (lock.isHeldByCurrentThread()
                || dispatch.ownsCurrentThread()
                || Thread.currentThread().equals(callingSinks)) {
            throw new IllegalStateException("A sink or function may not publish to, wait for or stop its own engine."
                    + " Hand the work to another thread, or make it a branch of the pipeline.");
        }
    }

    /** Has {@link #checkCaller} refuse the calling thread too, for the length of an action. */
    public void whileCallingSinks(Runnable action) {
        callingSinks = Thread.currentThread();
        try {
            action.run();
        } finally {
            callingSinks = null;
        }
    }

    /** Throws now what {@link #publish} would throw. */
    public void checkWritable(LaneRecord lane) {
        checkCaller();
        checkOpen(lane);
    }

    private void checkOpen(LaneRecord lane) {
        checkOpen();
        if (lane.isEnded()) {
            throw new IllegalStateException("The lane '" + lane.name() + "' has ended, and takes no more input.");
        }
    }

    public void checkOpen() {
        failure.check();
        if (stopping) {
            throw new IllegalStateException("The engine has been closed.");
        }
    }

    /** They change under the lock; their clock needs none. */
    public LaneIdleTrackers idleTrackers() {
        return idleTrackers;
    }

    // The callers of all that follows hold the lock.

    /** Has the entries from here on define all ids that they use, so that recovery need not read those before. */
    void defineIdsAgain() {
        symbols.defineAgain();
    }

    public long sequence() {
        return sequence;
    }

    public long clockNanos() {
        return clockNanos;
    }

    public boolean takesInput() {
        return !stopping && !failure.isSet() && !catalog.isFinished();
    }

    public boolean hasRoom() {
        return publisher.hasRoom();
    }

    /** Unlike {@link #append}, it throws no failure, which a caller of the engine has then yet to be told of. */
    public void appendUnlessFailed(PendingEntry draft) {
        RingEvent event = publisher.claimUnlessFailed();
        if (event != null) {
            append(draft, event);
        }
    }

    public void append(PendingEntry draft) {
        append(draft, publisher.claim());
        failure.check();
    }

    /** Work that the stages do not need comes after the release, where it adds nothing to a row's latency. */
    private void append(PendingEntry draft, RingEvent event) {
        long position = journal(draft, event);
        if (position == FAILED) {
            return;
        }
        if (event.entry().type() == EntryType.ROWS) {
            publisher.release(position);
            note(event);
        } else {
            // Metrics look a worker's lanes up in the catalog, without the lock.
            note(event);
            publisher.release(position);
        }
        dispatch.caughtUp();
        symbols.keepWarm();
        if (journal != null) {
            journal.prepareNext();
        }
    }

    private long journal(PendingEntry draft, RingEvent event) {
        readingNanos = clock.getAsLong();
        int bytes;
        long address;
        try {
            bytes = draft.measure(symbols);
            if (journal != null && journal.endFileIfFull(bytes)) {
                symbols.defineAgain();
                bytes = draft.measure(symbols);
            }
            address = event.prepare(bytes);
        } catch (Throwable e) {
            // Measuring counted the draft's new ids as journaled, and the caller may try again.
            symbols.defineAgain();
            throw e;
        }
        draft.copyTo(address, symbols);
        if (isLaneBounded && event.entry().rowCount() >= BULK_ROWS) {
            event.markBulk();
        }
        event.startAt(stopwatch.start(readingNanos));
        clockNanos = Math.max(clockNanos, readingNanos);
        try {
            presorter.offer(draft, event);
            sequence = journal == null ? sequence + 1 : journal.append(clockNanos, address, bytes);
        } catch (Throwable e) {
            failure.record(e, sequence + 1);
            return FAILED;
        }
        return take(event);
    }

    /** Brings the journal's index, the catalog and the quiet times of lanes up to date with a new entry. */
    private void note(RingEvent event) {
        if (indexer != null) {
            indexer.note(event.entry());
        }
        idleTrackers.note(event.entry(), readingNanos, clockNanos);
        catalog.apply(event.entry());
    }

    /** An entry that sets parameters still has the old values itself, since the timers that its clock fires were due before it. */
    private long take(RingEvent event) {
        event.stamp(Signal.ENTRY, sequence, clockNanos);
        event.carry(parameters.values());
        if (event.entry().type() == EntryType.SET_PARAMETERS) {
            parameters.apply(event.entry());
        }
        return publisher.take();
    }
}
