package io.millrace.internal.aggregate;

import io.millrace.internal.state.Memory;

/** A place in state for one value of a column, in the form that it has in a row. */
record Kept(int offset, int bytes, Flag seen) {
    static Kept claim(StatePlan plan, Operand value) {
        return new Kept(plan.claim(value.bytes()), value.bytes(), plan.claimFlag());
    }

    boolean isPresent(long state) {
        return seen.isSet(state);
    }

    long address(long state) {
        return state + offset;
    }

    void put(long state, long from) {
        if (bytes == Long.BYTES) {
            Memory.putLong(address(state), Memory.getLong(from));
        } else {
            Memory.copyWords(from, address(state), bytes);
        }
        seen.set(state);
    }
}
