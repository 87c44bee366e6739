package io.millrace.internal.backup;

import io.millrace.extension.BackupStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Lets other threads see how long a call of a store has lasted, and give the store up. */
final class WatchedStore implements BackupStore {
    private static final long NO_CALL = Long.MIN_VALUE;

    private final BackupStore store;
    private final AtomicLong uploadedBytes = new AtomicLong();
    private volatile long callStartNanos = NO_CALL;
    private volatile boolean closed;

    private interface Call<T> {
        T make() throws IOException;
    }

    WatchedStore(BackupStore store) {
        this.store = store;
    }

    @Override
    public void put(String name, byte[] content) throws IOException {
        watch(() -> {
            store.put(name, content);
            return uploadedBytes.addAndGet(content.length);
        });
    }

    @Override
    public Optional<byte[]> get(String name) throws IOException {
        return watch(() -> store.get(name));
    }

    @Override
    public Map<String, Long> list(String folder) throws IOException {
        return watch(() -> store.list(folder));
    }

    @Override
    public void delete(String name) throws IOException {
        watch(() -> {
            store.delete(name);
            return name;
        });
    }

    /** A call that returns once the store is closed fails too, since the directory may be another engine's by then. */
    private <T> T watch(Call<T> call) throws IOException {
        requireOpen();
        callStartNanos = System.nanoTime();
        try {
            T answer = call.make();
            requireOpen();
            return answer;
        } finally {
            callStartNanos = NO_CALL;
        }
    }

    private void requireOpen() throws IOException {
        if (closed) {
            throw new IOException("the run has stopped");
        }
    }

    /** How long the call in progress has lasted; zero if there is none. */
    Duration waited() {
        long startNanos = callStartNanos;
        return Duration.ofNanos(startNanos == NO_CALL ? 0 : System.nanoTime() - startNanos);
    }

    long uploadedBytes() {
        return uploadedBytes.get();
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        closed = true;
        store.close();
    }
}
