package io.millrace.internal.entry;

import io.millrace.internal.state.memory.Memory;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A journal entry without rows: it opens or ends a lane, ends all input, sets parameters, or moves time. For the entries that move time, which are
 * frequent, one instance serves any number of times on one thread.
 */
public final class ControlEntry implements PendingEntry {
    private EntryType type = EntryType.TICK;
    private int source;
    private int lane;
    private long nanos;
    private int flags;
    private byte[] tail = {};

    public static ControlEntry openLane(int source, int lane, String name, boolean bounded) {
        ControlEntry entry = new ControlEntry().set(EntryType.OPEN_LANE, source, lane, 0);
        entry.flags = bounded ? Entry.BOUNDED_FLAG : 0;
        entry.tail = name.getBytes(StandardCharsets.UTF_8);
        return entry;
    }

    public static ControlEntry endLane(int source, int lane) {
        return new ControlEntry().set(EntryType.END_LANE, source, lane, 0);
    }

    public static ControlEntry finish() {
        return new ControlEntry().set(EntryType.FINISH, 0, 0, 0);
    }

    public static ControlEntry setParameters(List<ParameterRecord> parameters) {
        ControlEntry entry = new ControlEntry().set(EntryType.SET_PARAMETERS, 0, 0, 0);
        entry.tail = JournaledParameters.tailOf(parameters);
        return entry;
    }

    public ControlEntry tick() {
        return set(EntryType.TICK, 0, 0, 0);
    }

    public ControlEntry watermark(int source, int lane, long epochNanos) {
        return set(EntryType.WATERMARK, source, lane, epochNanos);
    }

    public ControlEntry quiet(int source, int lane, long quietNanos) {
        return set(EntryType.QUIET, source, lane, quietNanos);
    }

    public ControlEntry leaveOut(int source, int lane) {
        return set(EntryType.LEAVE_OUT, source, lane, 0);
    }

    public ControlEntry reset(int source, int lane) {
        return set(EntryType.RESET_LANE, source, lane, 0);
    }

    private ControlEntry set(EntryType type, int source, int lane, long nanos) {
        this.type = type;
        this.source = source;
        this.lane = lane;
        this.nanos = nanos;
        return this;
    }

    @Override
    public int measure(SymbolTable symbols) {
        return Entry.HEADER_BYTES + (type.hasNanos() ? Long.BYTES : tail.length);
    }

    @Override
    public void copyTo(long address, SymbolTable symbols) {
        Entry.putHeader(address, type, flags, source, lane, 0, 0);
        if (type.hasNanos()) {
            Memory.putLong(address + Entry.HEADER_BYTES, nanos);
        } else if (tail.length > 0) {
            Memory.copy(tail, 0, address + Entry.HEADER_BYTES, tail.length);
        }
    }
}
