package io.millrace.internal.aggregate.fold;

import io.millrace.internal.state.memory.Memory;

/** One byte of state that says whether a fold has seen a value. */
public record SeenFlag(int offset) {
    public boolean isSet(long state) {
        return Memory.getByte(state + offset) != 0;
    }

    public void set(long state) {
        Memory.putByte(state + offset, (byte) 1);
    }
}
