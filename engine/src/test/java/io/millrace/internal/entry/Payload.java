package io.millrace.internal.entry;

import io.millrace.internal.state.memory.MemoryCheck;
import java.nio.ByteBuffer;
import org.agrona.BufferUtil;

/** An entry's bytes, in an allocation that the memory check holds to exactly their size. */
final class Payload implements AutoCloseable {
    private final ByteBuffer memory;
    private final long address;

    private Payload(int bytes) {
        memory = ByteBuffer.allocateDirect(bytes);
        address = BufferUtil.address(memory);
        MemoryCheck.allocated(address, bytes, "payload");
    }

    static Payload of(byte[] bytes) {
        Payload payload = new Payload(bytes.length);
        payload.memory.put(0, bytes);
        return payload;
    }

    static Payload of(PendingEntry draft, SymbolTable symbols) {
        Payload payload = new Payload(draft.measure(symbols));
        draft.copyTo(payload.address, symbols);
        return payload;
    }

    Entry entry() {
        return new Entry().wrap(address, size());
    }

    int size() {
        return memory.capacity();
    }

    byte[] bytes() {
        byte[] bytes = new byte[size()];
        memory.get(0, bytes);
        return bytes;
    }

    @Override
    public void close() {
        MemoryCheck.freed(address);
        BufferUtil.free(memory);
    }
}
