package io.millrace.internal.stage;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.checkpoint.Barrier;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.parameter.ParameterValues;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.NativeBuffer;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * One slot of the ring buffer between the sequencer and the workers. The sequencer fills it; from its publication until the
 * collector has passed it, it is read-only.
 *
 * <p>What differs from entry to entry lies in the buffer, just before the payload, and fields are stored only when they
 * change. The object then stays in the worker's cache, which spares each entry one transfer between cores.
 */
public final class RingEvent implements AutoCloseable {
    private static final int FIRST_BYTES = 2 * BitUtil.CACHE_LINE_LENGTH;
    private static final int SEQUENCE_OFFSET = 0;
    private static final int CLOCK_OFFSET = 8;
    private static final int START_OFFSET = 16;
    private static final int PAYLOAD_OFFSET = 24;

    private final NativeBuffer buffer;
    private final Entry entry = new Entry();
    private Signal signal = Signal.ENTRY;
    private char[] timeOrder = {};
    private boolean hasTimeOrder;
    private boolean isBulk;
    private ParameterValues parameters = ParameterValues.NONE;
    private @Nullable Barrier barrier;
    private @Nullable StateQuery query;

    public RingEvent(MemoryAccount account) {
        buffer = new NativeBuffer(account, FIRST_BYTES);
    }

    /** Loads the first cache lines of a free event into this core's cache, so that filling it need not wait for them. */
    public void warm() {
        Memory.putLong(buffer.address(), 0);
        Memory.putLong(buffer.address() + BitUtil.CACHE_LINE_LENGTH, 0);
    }

    /**
     * Reads its Java objects into this core's cache, which is harmless even while it is being filled. The caller must store the result, or
     * the JIT drops the loads.
     */
    public long touch() {
        return buffer.address() + entry.bytes();
    }

    /** Makes this an entry of this many bytes, and returns the address where they are to be put. */
    public long prepare(int bytes) {
        long address = buffer.ensure((long) PAYLOAD_OFFSET + bytes) + PAYLOAD_OFFSET;
        entry.wrap(address, bytes);
        if (hasTimeOrder) {
            hasTimeOrder = false;
        }
        if (isBulk) {
            isBulk = false;
        }
        return address;
    }

    /** Called after {@link #prepare}. The caller is to list there the positions of the entry's rows, by time and then arrival. */
    public char[] roomForTimeOrder() {
        if (timeOrder.length == 0) {
            timeOrder = new char[Batch.MAX_ROWS];
        }
        hasTimeOrder = true;
        return timeOrder;
    }

    /** The list that was written to {@link #roomForTimeOrder}, or null if the entry has none. */
    char @Nullable [] timeOrder() {
        return hasTimeOrder ? timeOrder : null;
    }

    /** Called after {@link #prepare}, for a large batch of a bounded lane: more will follow at once, and nobody waits for its results. */
    public void markBulk() {
        isBulk = true;
    }

    public boolean isBulk() {
        return isBulk && signal == Signal.ENTRY;
    }

    public void stamp(Signal signal, long sequence, long clockNanos) {
        if (this.signal != signal) {
            this.signal = signal;
        }
        Memory.putLong(buffer.address() + SEQUENCE_OFFSET, sequence);
        Memory.putLong(buffer.address() + CLOCK_OFFSET, clockNanos);
    }

    /** Says when an entry was sequenced, by the {@link LatencyClock}. */
    public void startAt(long startNanos) {
        Memory.putLong(buffer.address() + START_OFFSET, startNanos);
    }

    long startNanos() {
        return Memory.getLong(buffer.address() + START_OFFSET);
    }

    public void carry(ParameterValues values) {
        if (!parameters.equals(values)) {
            parameters = values;
        }
    }

    /** The values that hold while it is run. */
    public ParameterValues parameters() {
        return parameters;
    }

    public void carry(Barrier barrier) {
        this.barrier = barrier;
    }

    public void carry(StateQuery query) {
        this.query = query;
    }

    /** The query of a {@link Signal#QUERY}. */
    StateQuery query() {
        return requireNonNull(query);
    }

    /** The checkpoint of a {@link Signal#BEFORE_BARRIER} or a {@link Signal#BARRIER}. */
    Barrier barrier() {
        return requireNonNull(barrier);
    }

    public Signal signal() {
        return signal;
    }

    public Entry entry() {
        return entry;
    }

    /** The entry's number; for another signal, that of the entry before it. */
    public long sequence() {
        return Memory.getLong(buffer.address() + SEQUENCE_OFFSET);
    }

    long clockNanos() {
        return Memory.getLong(buffer.address() + CLOCK_OFFSET);
    }

    @Override
    public void close() {
        buffer.close();
    }
}
