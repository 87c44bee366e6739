package io.millrace.internal.operator.sink;

import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A bounded queue of results off the heap, each with the journal entry that caused it. One thread at a time uses it.
 *
 * <pre>
 * | entry's sequence (8) | sink's number (4) | length (4) | the result, in whole words |
 * </pre>
 */
final class ResultLog implements AutoCloseable {
    private static final int SINK_OFFSET = 8;
    private static final int LENGTH_OFFSET = 12;
    private static final int HEADER_BYTES = 16;
    private static final long MOST_CHUNK_BYTES = 1 << 20;
    private static final int LEAST_CHUNKS = 8;

    private final MemoryAccount account = MemoryBudget.unlimited().account("backlog");
    private final Deque<Chunk> chunks = new ArrayDeque<>();
    private final long limitBytes;
    private long heldBytes;

    private volatile long unneededSequence;
    private volatile long droppedSequence;

    /** Takes one result of the log. */
    interface Reader {
        void read(int sink, long address, int bytes);
    }

    private static final class Chunk {
        final NativeBuffer buffer;
        long usedBytes;
        long lastSequence;

        Chunk(NativeBuffer buffer) {
            this.buffer = buffer;
        }
    }

    ResultLog(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Adds a result, and returns where to write it. At the limit, the oldest make room even if they are needed. */
    long append(long sequence, int sink, int bytes) {
        int recordBytes = HEADER_BYTES + Memory.alignToWord(bytes);
        Chunk chunk = chunks.peekLast();
        if (chunk == null || chunk.usedBytes + recordBytes > chunk.buffer.capacity()) {
            chunk = addChunk(Math.max(recordBytes, Math.min(MOST_CHUNK_BYTES, limitBytes / LEAST_CHUNKS)));
        }
        long record = chunk.buffer.address() + chunk.usedBytes;
        chunk.usedBytes += recordBytes;
        chunk.lastSequence = sequence;
        Memory.putLong(record, sequence);
        Memory.putInt(record + SINK_OFFSET, sink);
        Memory.putInt(record + LENGTH_OFFSET, bytes);
        return record + HEADER_BYTES;
    }

    private Chunk addChunk(long bytes) {
        Chunk reused = null;
        while (!chunks.isEmpty()
                && (chunks.getFirst().lastSequence <= unneededSequence || heldBytes + bytes > limitBytes)) {
            Chunk oldest = chunks.removeFirst();
            droppedSequence = oldest.lastSequence;
            heldBytes -= oldest.buffer.capacity();
            if (reused == null && oldest.buffer.capacity() >= bytes) {
                reused = oldest;
            } else {
                oldest.buffer.close();
            }
        }
        Chunk chunk = reused != null ? reused : new Chunk(new NativeBuffer(account, bytes));
        chunk.usedBytes = 0;
        chunks.addLast(chunk);
        heldBytes += chunk.buffer.capacity();
        return chunk;
    }

    /** Lets the results of the entries up to this one go. Any thread may call it. */
    void releaseUpTo(long sequence) {
        unneededSequence = sequence;
    }

    /** Whether it has every result that has not been released. Any thread may ask. */
    boolean isWhole() {
        return droppedSequence <= unneededSequence;
    }

    /** Reads the results that have not been released, oldest first. */
    void forEach(Reader reader) {
        long unneeded = unneededSequence;
        for (Chunk chunk : chunks) {
            long record = chunk.buffer.address();
            for (long end = record + chunk.usedBytes; record < end; ) {
                int bytes = Memory.getInt(record + LENGTH_OFFSET);
                if (Memory.getLong(record) > unneeded) {
                    reader.read(Memory.getInt(record + SINK_OFFSET), record + HEADER_BYTES, bytes);
                }
                record += HEADER_BYTES + Memory.alignToWord(bytes);
            }
        }
    }

    @Override
    public void close() {
        chunks.forEach(chunk -> chunk.buffer.close());
        chunks.clear();
    }
}
