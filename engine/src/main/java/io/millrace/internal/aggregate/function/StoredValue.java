package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.SeenFlag;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.state.memory.Memory;

/** A place in state for one value of a column, in the form that it has in a row. */
record StoredValue(int offset, int bytes, SeenFlag seen) {
    static StoredValue claim(StatePlan plan, InputColumn value) {
        return new StoredValue(plan.claim(value.bytes()), value.bytes(), plan.claimFlag());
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
