package io.millrace.connectors.internal.block;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Gives the bytes of a stream in order, though some have been taken from it early, as chunks. A failure comes at its place too. */
final class ReadAhead extends InputStream {
    private final InputStream in;

    /** The chunks that have not been given in full. */
    private final Deque<TextChunk> waiting = new ArrayDeque<>();

    private int givenOfFirst;
    private long offset;
    private boolean ended;
    private @Nullable IOException failure;

    /** @param offset that of the stream's next byte in the text */
    ReadAhead(InputStream in, long offset) {
        this.in = in;
        this.offset = offset;
    }

    boolean hasMore() {
        return !ended;
    }

    /** Fills a chunk with the next bytes, and returns false if there are none. */
    boolean fill(TextChunk chunk) {
        byte[] bytes = chunk.text;
        int size = 0;
        try {
            while (size < bytes.length && !ended) {
                int count = in.read(bytes, size, bytes.length - size);
                ended = count < 0;
                size += Math.max(count, 0);
            }
        } catch (IOException e) {
            failure = e;
            ended = true;
        }
        chunk.offset = offset;
        chunk.size = size;
        offset += size;
        return size > 0 && waiting.add(chunk);
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
        TextChunk first = waiting.peek();
        if (first == null) {
            if (failure != null) {
                throw failure;
            }
            int count = ended ? -1 : in.read(into, at, length);
            ended = count < 0;
            offset += Math.max(count, 0);
            return count;
        }
        int count = Math.min(length, first.size - givenOfFirst);
        System.arraycopy(first.text, givenOfFirst, into, at, count);
        givenOfFirst += count;
        if (givenOfFirst == first.size) {
            waiting.remove();
            givenOfFirst = 0;
        }
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public void close() throws IOException {
        waiting.clear();
        in.close();
    }
}
