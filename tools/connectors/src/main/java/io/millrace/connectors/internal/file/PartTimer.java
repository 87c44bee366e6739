package io.millrace.connectors.internal.file;

import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Has a sink publish a part as soon as it has results, but at most every 30 seconds. It needs a thread, since the engine does not call a
 * sink while the input is quiet. A failure on that thread is thrown by the engine's next call.
 */
final class PartTimer<T> implements Sink<T> {
    private static final long EVERY_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long LOOK_MILLIS = 500;

    private final StoredSink<T> sink;
    private @Nullable ScheduledExecutorService timer;
    private @Nullable Throwable failure;
    private long dueNanos;
    private boolean isFlushed = true;
    private boolean isClosed;

    PartTimer(StoredSink<T> sink) {
        this.sink = sink;
    }

    @Override
    public synchronized long open(SinkPosition checkpointed) throws IOException {
        return sink.open(checkpointed);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The task keeps its own failure.
    public synchronized void recovered() throws IOException {
        sink.recovered();
        dueNanos = System.nanoTime();
        timer = Executors.newSingleThreadScheduledExecutor(task -> {
            Thread thread = new Thread(task, "millrace-parts");
            thread.setDaemon(true);
            return thread;
        });
        timer.scheduleWithFixedDelay(this::publishIfDue, LOOK_MILLIS, LOOK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** It waits a while for a flush, so that results which close together are in one part. */
    private synchronized void publishIfDue() {
        long overdueNanos = System.nanoTime() - dueNanos;
        if (!isClosed && failure == null && overdueNanos >= (isFlushed ? 0 : EVERY_NANOS) && sink.hasUnpublished()) {
            try {
                sink.publishPart();
                dueNanos = System.nanoTime() + EVERY_NANOS;
            } catch (IOException | RuntimeException | Error e) {
                failure = e;
            }
        }
    }

    private StoredSink<T> sink() throws IOException {
        if (failure != null) {
            throw failure instanceof IOException known ? known : new IOException(failure);
        }
        return sink;
    }

    @Override
    public synchronized void accept(T result) throws IOException {
        if (isFlushed) {
            isFlushed = false;
            long now = System.nanoTime();
            dueNanos = now - dueNanos > 0 ? now : dueNanos;
        }
        sink().accept(result);
    }

    @Override
    public synchronized void flush() throws IOException {
        sink().flush();
        isFlushed = true;
    }

    @Override
    public synchronized void beginProvisional() throws IOException {
        sink().beginProvisional();
    }

    @Override
    public synchronized void endOfResults() throws IOException {
        sink().endOfResults();
    }

    @Override
    public synchronized byte[] checkpoint() throws IOException {
        return sink().checkpoint();
    }

    @Override
    public void force() throws IOException {
        sink.force();
    }

    /** After a failure it tries once more, and throws if the results still cannot be published. */
    @Override
    public synchronized void close() throws IOException {
        isClosed = true;
        if (timer != null) {
            timer.shutdown();
        }
        sink.close();
        if (sink.hasUnpublished()) {
            sink();
        }
    }
}
