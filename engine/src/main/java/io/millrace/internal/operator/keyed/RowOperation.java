package io.millrace.internal.operator.keyed;

import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Traits;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;

/** A keyed operation that takes its input row by row, as all but windows do. It derives what it can from that input. */
public interface RowOperation extends KeyedOperation {
    /** The first input. */
    KeyedInput input();

    /** Whether rows wait for the watermark and are taken in time order, as they are by default, or are taken as they arrive. */
    default boolean inTimeOrder() {
        return true;
    }

    @Override
    default List<String> key() {
        return input().key();
    }

    @Override
    default Traits traits() {
        return input().keptTraits();
    }

    @Override
    default boolean seesAllKeys() {
        return inTimeOrder();
    }

    @Override
    default boolean waitsForWatermark() {
        return inTimeOrder();
    }

    @Override
    default Map<String, Schema> sideOutputs() {
        return LateOutput.sideOutputs(input().schema());
    }
}
