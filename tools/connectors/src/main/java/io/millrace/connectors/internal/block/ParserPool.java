package io.millrace.connectors.internal.block;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The threads that parse chunks of text beside the one that reads, and a limit on the chunks of all inputs. The reading thread uses it. */
public final class ParserPool implements AutoCloseable {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** Enough for each core to have one waiting while it parses another. */
    static final int CHUNKS_FOR_AN_INPUT = 2 * CORES + 2;

    /** Where more inputs than these serve are read in turns, the reading thread parses the others. */
    private int freeChunks = 64 + 8 * CORES;

    private @Nullable ExecutorService threads;

    /** Returns whether there may be one more chunk. */
    boolean reserveChunk() {
        boolean isFree = freeChunks > 0;
        freeChunks -= isFree ? 1 : 0;
        return isFree;
    }

    void releaseChunks(int count) {
        freeChunks += count;
    }

    /** Has a task run, unless the caller runs it first. */
    void offer(FutureTask<?> task) {
        if (threads == null && CORES > 1) {
            threads = Executors.newFixedThreadPool(CORES - 1, work -> {
                Thread thread = new Thread(work, "millrace-parser");
                thread.setDaemon(true);
                return thread;
            });
        }
        if (threads != null) {
            threads.execute(task);
        }
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.shutdownNow();
        }
    }
}
