package io.millrace.internal.entry;

import io.millrace.internal.state.memory.Memory;

/**
 * A journal entry that only moves time: a tick of the clock, a lane's watermark, or a change in whether a lane is waited for. One
 * instance serves for any number of them, one after another, on one thread.
 */
public final class TimeEntry implements PendingEntry {
    private EntryType type = EntryType.TICK;
    private int source;
    private int lane;
    private long nanos;

    public TimeEntry tick() {
        return set(EntryType.TICK, 0, 0, 0);
    }

    public TimeEntry watermark(int source, int lane, long epochNanos) {
        return set(EntryType.WATERMARK, source, lane, epochNanos);
    }

    public TimeEntry quiet(int source, int lane, long quietNanos) {
        return set(EntryType.QUIET, source, lane, quietNanos);
    }

    public TimeEntry leaveOut(int source, int lane) {
        return set(EntryType.LEAVE_OUT, source, lane, 0);
    }

    public TimeEntry reset(int source, int lane) {
        return set(EntryType.RESET_LANE, source, lane, 0);
    }

    private TimeEntry set(EntryType type, int source, int lane, long nanos) {
        this.type = type;
        this.source = source;
        this.lane = lane;
        this.nanos = nanos;
        return this;
    }

    @Override
    public int measure(SymbolTable symbols) {
        return Entry.HEADER_BYTES + (type.hasNanos() ? Long.BYTES : 0);
    }

    @Override
    public void copyTo(long address, SymbolTable symbols) {
        Entry.putHeader(address, type, 0, source, lane, 0, 0);
        if (type.hasNanos()) {
            Memory.putLong(address + Entry.HEADER_BYTES, nanos);
        }
    }
}
