package io.millrace.internal.state.memory;

import java.nio.ByteBuffer;
import org.agrona.BufferUtil;

/** Allocates and frees the direct buffers that are also reached by address, so that the {@link MemoryCheck} knows them. */
public final class DirectBuffers {
    private DirectBuffers() {}

    public static ByteBuffer allocate(int bytes, String owner) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes);
        MemoryCheck.allocated(BufferUtil.address(buffer), bytes, owner);
        return buffer;
    }

    /** Frees a buffer, or unmaps a mapping. */
    public static void free(ByteBuffer buffer) {
        MemoryCheck.freed(BufferUtil.address(buffer));
        BufferUtil.free(buffer);
    }
}
