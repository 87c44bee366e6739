package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.SeenFlag;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Total;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.state.memory.Memory;

/** A total in state that is a double. */
record FloatTotal(int offset, SeenFlag seen) implements Total {
    static FloatTotal claim(StatePlan plan) {
        return new FloatTotal(plan.claim(Double.BYTES), plan.claimFlag());
    }

    void add(long state, double term) {
        Memory.putDouble(state + offset, Memory.getDouble(state + offset) + term);
        seen.set(state);
    }

    void merge(long state, long other) {
        if (seen.isSet(other)) {
            add(state, Memory.getDouble(other + offset));
        }
    }

    /** Whether nothing has been added, not even a zero. */
    boolean isEmpty(long state) {
        return !seen.isSet(state);
    }

    @Override
    public double toDouble(long state, Workspace workspace) {
        return Memory.getDouble(state + offset);
    }
}
