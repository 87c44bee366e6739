package io.millrace.jobs;

import io.millrace.Engine;
import io.millrace.Flow;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Stops the reading once every result of a job has reached its LIMIT. It looks from a thread of its own, since the readers may be waiting for input. */
final class LimitWatch implements AutoCloseable {
    private static final long PAUSE_NANOS = 2_000_000;

    private final Engine engine;
    private final List<Flow> results;
    private volatile boolean isClosed;

    LimitWatch(Engine engine, List<Flow> results, Runnable stopReading) {
        this.engine = engine;
        this.results = results;
        if (areLimited(results)) {
            Thread thread = new Thread(() -> watch(stopReading), "millrace-limit");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Whether a job with these results can end before its input does. */
    static boolean areLimited(List<Flow> results) {
        return !results.isEmpty() && results.stream().allMatch(Flow::isLimited);
    }

    /** It is exact once the engine has drained. */
    boolean isReached() {
        return !results.isEmpty() && results.stream().allMatch(engine::hasReachedLimits);
    }

    private void watch(Runnable stopReading) {
        while (!isClosed && !isReached()) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        if (!isClosed) {
            stopReading.run();
        }
    }

    @Override
    public void close() {
        isClosed = true;
    }
}
