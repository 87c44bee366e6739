package io.millrace.connectors.internal.stream;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pipe, read ahead on a thread of its own. A read from a pipe can be neither foreseen to block nor interrupted, and
 * this stream's reader needs both: to publish its rows before it waits, and to stop while the pipe is silent. One thread
 * at a time reads, and any may close.
 */
public final class LiveStream extends BlockStream {
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final int QUEUED_CHUNKS = 16;
    private static final long WAKE_MILLIS = 50;
    private static final byte[] END = {};

    private final BlockingQueue<byte[]> chunks = new ArrayBlockingQueue<>(QUEUED_CHUNKS);
    private final Thread thread;
    private volatile @Nullable IOException failure;
    private Waiting waiting = silent -> {};

    private boolean ended;

    private LiveStream(String name, Callable<InputStream> source) {
        super(nullInputStream());
        thread = new Thread(() -> readAhead(source), "millrace-read-" + name);
        thread.setDaemon(true);
    }

    /** Opens a source and reads it ahead. Opening may block, as it does for a named pipe. */
    public static LiveStream start(String name, Callable<InputStream> source) {
        LiveStream stream = new LiveStream(name, source);
        stream.thread.start();
        return stream;
    }

    /** Sets what the reading thread does when nothing is there to read. */
    public void onWait(Waiting action) {
        waiting = action;
    }

    private void readAhead(Callable<InputStream> source) {
        try {
            try (InputStream in = source.call()) {
                byte[] buffer = new byte[CHUNK_BYTES];
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    if (count > 0) {
                        chunks.put(Arrays.copyOf(buffer, count));
                    }
                }
            } catch (InterruptedException closed) {
                return;
            } catch (Exception | Error e) {
                failure = e instanceof IOException io ? io : new IOException(e);
            }
            chunks.put(END);
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public int available() throws IOException {
        byte[] next = chunks.peek();
        return in.available() + (next == null ? 0 : next.length);
    }

    @Override
    int readSome(byte[] into, int offset, int length) throws IOException {
        if (in.available() == 0 && !ended) {
            byte[] chunk = take();
            ended = chunk.length == 0;
            in = new ByteArrayInputStream(chunk);
        }
        IOException cause = failure;
        if (ended && cause != null) {
            throw cause;
        }
        return in.read(into, offset, length);
    }

    private byte[] take() throws InterruptedIOException {
        try {
            byte[] next = chunks.poll();
            for (boolean silent = false; next == null; silent = true) {
                waiting.beforeWait(silent);
                next = chunks.poll(WAKE_MILLIS, TimeUnit.MILLISECONDS);
            }
            return next;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the thread was interrupted");
        }
    }

    /** Ends the reading ahead. The source is closed as soon as its pending read, if any, returns. */
    @Override
    public void close() {
        thread.interrupt();
    }
}
