package io.millrace.monitoring;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The thread that puts questions to an engine, one at a time and with a rest after each. No lane grows quiet while a
 * question is in the engine, so questions without a break would put off its idle time for as long as they went on. Any
 * thread may use it.
 */
final class Asker implements AutoCloseable {
    private static final int WAITING_QUESTIONS = 8;

    /** So that questions take a tenth of the time. */
    private static final int REST_FACTOR = 9;

    /** One question that a slow output held up must not make those behind it miss their turn. */
    private static final long LONGEST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final LongSupplier clock;
    private final LongConsumer rest;
    private final ThreadPoolExecutor thread =
            new ThreadPoolExecutor(
                    1,
                    1,
                    0,
                    TimeUnit.SECONDS,
                    new ArrayBlockingQueue<>(WAITING_QUESTIONS),
                    StatusServer.daemons("millrace-state")) {
                private long startNanos;

                @Override
                protected void beforeExecute(Thread worker, Runnable question) {
                    startNanos = clock.getAsLong();
                }

                @Override
                protected void afterExecute(Runnable question, @Nullable Throwable thrown) {
                    rest.accept(Math.min(REST_FACTOR * (clock.getAsLong() - startNanos), LONGEST_REST_NANOS));
                }
            };

    /** The clock gives nanoseconds, and a rest takes them. */
    Asker(LongSupplier clock, LongConsumer rest) {
        this.clock = clock;
        this.rest = rest;
    }

    /**
     * Has a question asked in its turn.
     *
     * @throws RejectedExecutionException if too many are waiting, or it has been closed
     */
    void submit(Runnable question) {
        thread.execute(question);
    }

    /** Forgets a question, unless its turn has come. */
    void withdraw(Runnable question) {
        thread.remove(question);
    }

    /** Interrupts no question, since an interrupt inside the engine would close the files that it writes. */
    @Override
    public void close() {
        thread.shutdown();
    }
}
