package io.millrace.connectors.internal.pump;

import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the inputs of some sources to their ends: all bounded ones in a fixed order on one thread, and each live one on a
 * thread of its own. The caller's thread is one of these. The first failure stops them all.
 */
public final class Pump {

    private final Engine engine;

    private final BooleanSupplier stopped;

    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    public Pump(Engine engine, BooleanSupplier stopRequested) {
        this.engine = engine;

        stopped = () -> stopRequested.getAsBoolean() || failure.get() != null;
    }

    /** Returns whether every input has ended. In an engine with a directory, that end is provisional if any is a pipe. */
    public boolean run(Map<Source, List<PreparedInput>> inputs) {
        List<LaneFeed> feeds = new ArrayList<>();
        List<MultiLaneInput.Feed> multiLane = new ArrayList<>();
        inputs.forEach((source, ofSource) -> ofSource.forEach(input -> {
            if (input.table() instanceof MultiLaneInput own) {
                multiLane.add(own.openLanes(engine, source, input));
            } else {
                feeds.add(new LaneFeed(engine, source, input));
            }
        }));
        List<Runnable> tasks = new ArrayList<>();
        List<LaneFeed> bounded = feeds.stream().filter(feed -> !feed.isLive()).toList();
        if (!bounded.isEmpty()) {
            tasks.add(() -> takeTurns(bounded, bounded.size() == feeds.size() && multiLane.isEmpty()));
        }
        feeds.stream().filter(LaneFeed::isLive).forEach(feed -> tasks.add(() -> takeTurns(List.of(feed), false)));
        multiLane.forEach(feed -> tasks.add(() -> attempt(() -> feed.run(stopped, this::checkBeforeWait))));

        List<Thread> threads = new ArrayList<>();
        for (Runnable task : tasks.subList(1, tasks.size())) {
            Thread thread = new Thread(task, "millrace-pump-" + (threads.size() + 1));
            thread.start();
            threads.add(thread);
        }
        tasks.get(0).run();
        threads.forEach(this::join);

        Throwable cause = failure.get();
        if (cause instanceof Error error) {
            throw error;
        }
        if (cause instanceof RuntimeException exception) {
            throw exception;
        }
        boolean ended = multiLane.stream().allMatch(MultiLaneInput.Feed::isEnded)
                && feeds.stream().allMatch(LaneFeed::isEnded);
        if (ended) {
            PipeEnd.endAll(
                    engine,
                    feeds.stream()
                            .flatMap(feed -> Stream.ofNullable(feed.pipeEnd))
                            .toList());
        }
        return ended;
    }

    private void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
                failure.compareAndSet(null, new InputException("Reading was interrupted."));
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void checkBeforeWait(boolean silent) {
        if (stopped.getAsBoolean()) {
            throw new StoppedWhileWaiting();
        }
        if (silent) {
            // With no row to write, only this would tell of a failed engine.
            engine.failure().ifPresent(cause -> {
                throw cause;
            });
        }
    }

    private void attempt(Runnable feeding) {
        try {
            feeding.run();
        } catch (StoppedWhileWaiting e) {
            // All that had been read was journaled before the wait.
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
    }

    /** @param isBatch whether these lanes are bounded, and all that the job has */
    private void takeTurns(List<LaneFeed> feeds, boolean isBatch) {
        attempt(() ->
                new Turns(engine, feeds, isBatch).take(stopped, () -> failure.get() != null, this::checkBeforeWait));
    }

    /** Unwinds a read from a silent pipe. */
    private static final class StoppedWhileWaiting extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
