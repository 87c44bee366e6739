package io.millrace.extension;

import java.nio.ByteBuffer;

/**
 * Tells where a writer stands in its input, such as a feed's sequence number or a file's offset. The position is
 * journaled in the same entry as the rows before it, so a restart finds exactly where to go on.
 */
@FunctionalInterface
public interface LanePosition {
    /** The most bytes that a position can have. */
    int MAX_BYTES = 4096;

    /**
     * Puts the position just after the last row that was appended or rejected. The writer calls this on its own thread
     * whenever it sends a batch, which includes the {@code append} that fills one.
     *
     * @param into has room for {@link #MAX_BYTES}; what is put in it is the position
     */
    void write(ByteBuffer into);
}
