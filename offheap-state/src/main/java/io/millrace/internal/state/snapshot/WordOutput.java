package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.memory.Memory;
import java.io.IOException;

/** Appends words to one block of native memory after another. */
abstract class WordOutput {
    /** Past this length, a call into the JVM copies faster than a loop does. */
    private static final int SHORT_COPY_BYTES = 256;

    long cursor;
    long blockEnd;

    /** Called when the block is full, to give the cursor more room. */
    abstract void nextBlock() throws IOException;

    final void putLong(long value) throws IOException {
        if (cursor == blockEnd) {
            nextBlock();
        }
        Memory.putLong(cursor, value);
        cursor += Long.BYTES;
    }

    final void putWords(long from, long bytes) throws IOException {
        if (bytes <= SHORT_COPY_BYTES && bytes <= blockEnd - cursor) {
            Memory.copyWords(from, cursor, (int) bytes);
            cursor += bytes;
        } else {
            putAcrossBlocks(from, bytes);
        }
    }

    /** Appends any length from a source that can be read to the end of its last word. */
    final void putPadded(long from, int bytes) throws IOException {
        int oddBytes = bytes % Long.BYTES;
        putWords(from, bytes - oddBytes);
        if (oddBytes > 0) {
            putLong(Memory.getLong(from + bytes - oddBytes) & ((1L << (oddBytes * Byte.SIZE)) - 1));
        }
    }

    private void putAcrossBlocks(long from, long bytes) throws IOException {
        for (long done = 0; done < bytes; ) {
            if (cursor == blockEnd) {
                nextBlock();
            }
            long step = Math.min(bytes - done, blockEnd - cursor);
            Memory.copy(from + done, cursor, step);
            cursor += step;
            done += step;
        }
    }
}
