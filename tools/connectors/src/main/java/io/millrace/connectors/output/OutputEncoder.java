package io.millrace.connectors.output;

import io.millrace.row.RowBatch;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Turns the results of one sink into bytes, which it adds to the {@link OutputBuffer} that it was made with. One thread at a time calls it: first {@link #begin} or {@link #resume}, and then the other methods in any order. Whatever it throws stops the engine.
 *
 * <p>A regular file gets each result exactly once if the bytes follow from the results alone. They must not depend on the clock, nor on where one batch ends and the next begins.
 *
 * @param <T> what it takes, which for an {@link OutputFormat} is a {@link RowBatch}
 */
@FunctionalInterface
public interface OutputEncoder<T> {
    /** Adds what an output starts with, such as a header. A stream starts anew with each run. */
    default void begin() throws IOException {}

    /**
     * Goes on with a file, after the bytes that it had at a checkpoint.
     *
     * @param state what {@link #state} returned at that checkpoint
     */
    default void resume(ByteBuffer state) throws IOException {}

    /**
     * Adds results, or holds them back for a later call.
     *
     * @param results a view that is good only until this returns
     */
    void write(T results) throws IOException;

    /** Adds the results that it holds back, because a stream's reader is waiting. It is never called for a regular file. */
    default void flush() throws IOException {}

    /**
     * Ends the block that it is filling, such as a row group, and frees that block's memory. It is called before the last {@link #draft},
     * and when results move on to another day's file. More results may follow.
     */
    default void endBlock() throws IOException {}

    /**
     * Adds what would complete the output if it ended now, such as held results and a footer, but forgets none of that. A regular file shows these bytes until later ones replace them. A stream gets them once, after the last {@link #flush}.
     */
    default void draft() throws IOException {}

    /** Returns all that later bytes depend on, other than later results, for a checkpoint to keep. */
    default ByteBuffer state() throws IOException {
        return ByteBuffer.allocate(0);
    }
}
