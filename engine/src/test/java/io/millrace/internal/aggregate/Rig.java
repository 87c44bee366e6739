package io.millrace.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.row.NativeRows;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.row.Schema;
import java.util.List;

/** One accumulator, with the memory and layouts that it takes to run it on boxed values. */
final class Rig implements AutoCloseable {
    final NativeRows memory = new NativeRows();
    final RowLayout input;
    final RowLayout result;
    final AggregateSet set;
    final Accumulator accumulator;
    final MemoryBudget budget;
    final Blobs blobs;
    private final OffHeapTable table;
    private final NativeRows workspaces = new NativeRows();

    Rig(Schema schema, AggregateSpec... specs) {
        this(MemoryBudget.unlimited(), schema, specs);
    }

    Rig(MemoryBudget budget, Schema schema, AggregateSpec... specs) {
        this.budget = budget;
        input = new RowLayout(schema);
        set = AggregateSet.of(input, List.of(specs));
        Schema.Builder columns = Schema.builder().text("key", 8);
        set.forEachResult(columns::column);
        result = new RowLayout(columns.build());
        table = new OffHeapTable(
                new SlotShape(Long.BYTES, set.stateBytes(), set.blobOffsets()), budget.account("test"));
        blobs = table.blobs();
        accumulator = instantiate();
    }

    Accumulator instantiate() {
        return set.instantiate(result.schema(), blobs, workspaces::allocate);
    }

    /** A prepared batch of one row. */
    Batch batch(long time, Object... values) {
        Batch batch = NativeRows.fill(input, values).batch();
        batch.useTimeline(new Timeline(1));
        batch.timeline().times()[0] = time;
        batch.selectFirst(1);
        accumulator.prepare(batch);
        return batch;
    }

    long newState() {
        return memory.allocate(set.stateBytes());
    }

    void add(long state, long time, Object... values) {
        accumulator.add(state, batch(time, values), 0);
    }

    /** The state of rows of one column each, all of the same time. */
    long stateOf(Object... values) {
        long state = newState();
        for (Object value : values) {
            add(state, 0, new Object[] {value});
        }
        return state;
    }

    byte[] bytes(long state) {
        return NativeRows.bytes(state, set.stateBytes());
    }

    /** The bytes of a state's first blob. */
    byte[] blob(long state) {
        long handle = state + set.blobOffsets().get(0);
        return NativeRows.bytes(blobs.address(handle), blobs.length(handle));
    }

    List<Object> results(long state) {
        Batch results = new Batch(result.schema(), 1, new Timeline());
        accumulator.write(state, results, 0);
        List<Object> values = NativeRows.read(new BatchRow(result).wrap(results, 0));
        assertThat(values.get(0)).as("the key, which no aggregate may touch").isEqualTo("");
        return values.subList(1, values.size());
    }

    @Override
    public void close() {
        table.close();
        memory.close();
        workspaces.close();
    }
}
