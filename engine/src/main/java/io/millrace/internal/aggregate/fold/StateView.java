package io.millrace.internal.aggregate.fold;

import io.millrace.extension.AggregateState;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Decimal;

/** A flyweight that shows a few bytes of native state to user code, and no others. One thread uses it. */
final class StateView implements AggregateState {
    private static final int DECIMAL_HIGH = Long.BYTES;
    private static final int DECIMAL_SCALE = 2 * Long.BYTES;

    private long address;
    private int bytes;
    private boolean writable;

    StateView writable(long address, int bytes) {
        readOnly(address, bytes);
        writable = true;
        return this;
    }

    StateView readOnly(long address, int bytes) {
        this.address = address;
        this.bytes = bytes;
        writable = false;
        return this;
    }

    /** Ends the view, so that code that kept it gets an exception rather than freed memory. */
    void release() {
        address = 0;
    }

    private long toRead(int offset, int length) {
        if (address == 0) {
            throw new IllegalStateException("An AggregateState is good only during the call that it was passed to.");
        }
        if (offset < 0 || offset > bytes - length) {
            throw new IndexOutOfBoundsException(length + " bytes at offset " + offset + " are outside a state of "
                    + bytes + " bytes. Ask for more in stateBytes().");
        }
        return address + offset;
    }

    private long toWrite(int offset, int length) {
        long at = toRead(offset, length);
        if (!writable) {
            throw new IllegalStateException(
                    "This AggregateState is read-only. Change state only in add, and in the first argument of merge.");
        }
        return at;
    }

    @Override
    public byte getByte(int offset) {
        return Memory.getByte(toRead(offset, Byte.BYTES));
    }

    @Override
    public void putByte(int offset, byte value) {
        Memory.putByte(toWrite(offset, Byte.BYTES), value);
    }

    @Override
    public int getInt(int offset) {
        return Memory.getInt(toRead(offset, Integer.BYTES));
    }

    @Override
    public void putInt(int offset, int value) {
        Memory.putInt(toWrite(offset, Integer.BYTES), value);
    }

    @Override
    public long getLong(int offset) {
        return Memory.getLong(toRead(offset, Long.BYTES));
    }

    @Override
    public void putLong(int offset, long value) {
        Memory.putLong(toWrite(offset, Long.BYTES), value);
    }

    @Override
    public double getDouble(int offset) {
        return Double.longBitsToDouble(getLong(offset));
    }

    @Override
    public void putDouble(int offset, double value) {
        putLong(offset, Double.doubleToLongBits(value));
    }

    @Override
    public Decimal getDecimal(int offset, Decimal into) {
        long at = toRead(offset, DECIMAL_BYTES);
        return into.set(Memory.getLong(at + DECIMAL_HIGH), Memory.getLong(at), Memory.getByte(at + DECIMAL_SCALE));
    }

    @Override
    public void putDecimal(int offset, Decimal value) {
        long at = toWrite(offset, DECIMAL_BYTES);
        Memory.putLong(at, value.low());
        Memory.putLong(at + DECIMAL_HIGH, value.high());
        Memory.putByte(at + DECIMAL_SCALE, (byte) value.scale());
    }
}
