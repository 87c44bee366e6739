package io.millrace.internal.entry;

import io.millrace.internal.state.memory.Memory;
import java.nio.charset.StandardCharsets;

/** A journal entry that opens or ends a lane, or ends all input. */
public final class ControlEntry implements PendingEntry {
    private final EntryType type;
    private final int flags;
    private final int source;
    private final int lane;
    private final byte[] tail;

    private ControlEntry(EntryType type, int flags, int source, int lane, byte[] tail) {
        this.type = type;
        this.flags = flags;
        this.source = source;
        this.lane = lane;
        this.tail = tail;
    }

    public static ControlEntry openLane(int source, int lane, String name, boolean bounded) {
        return new ControlEntry(
                EntryType.OPEN_LANE,
                bounded ? Entry.BOUNDED_FLAG : 0,
                source,
                lane,
                name.getBytes(StandardCharsets.UTF_8));
    }

    public static ControlEntry endLane(int source, int lane) {
        return new ControlEntry(EntryType.END_LANE, 0, source, lane, new byte[0]);
    }

    public static ControlEntry finish() {
        return new ControlEntry(EntryType.FINISH, 0, 0, 0, new byte[0]);
    }

    @Override
    public int measure(SymbolTable symbols) {
        return Entry.HEADER_BYTES + tail.length;
    }

    @Override
    public void copyTo(long address, SymbolTable symbols) {
        Entry.putHeader(address, type, flags, source, lane, 0, 0);
        Memory.copy(tail, 0, address + Entry.HEADER_BYTES, tail.length);
    }
}
