package io.millrace.internal.operator.process;

import io.millrace.extension.ValueState;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A function's value state, which lies in the key's head slot itself.
 *
 * <pre>
 * | expiry | row |
 * </pre>
 */
final class NativeValueState extends NativeState implements ValueState {
    private static final int ROW = 8;

    private final RowImporter importer;
    private final RowCopy shown;

    NativeValueState(FunctionCall call, StateSpec spec, RowLayout layout) {
        super(call, spec, layout, ROW + layout.paddedBytes());
        importer = new RowImporter(call, layout, "the " + spec.title(), "its newValue()");
        shown = new RowCopy(call, layout);
    }

    @Override
    public @Nullable Row get() {
        call.check();
        long head = peekHead();
        return head == SlotTable.NONE ? null : shown.of(head + ROW);
    }

    @Override
    public RowBuilder newValue() {
        return importer.start();
    }

    @Override
    public void set(RowBuilder value) {
        store(importer.take(value));
    }

    @Override
    public void set(Row value) {
        store(importer.take(value));
    }

    private void store(long row) {
        long head = beginWrite();
        Memory.putLong(head, newExpiry);
        Memory.copyWords(row, head + ROW, layout.paddedBytes());
    }

    @Override
    protected long oldestExpiry(long head) {
        return Memory.getLong(head);
    }

    @Override
    protected long newestExpiry(long head) {
        return Memory.getLong(head);
    }

    @Override
    protected void removeOldest(long head) {
        heads.remove(head);
    }

    @Override
    void inspect(StateInspector.Findings findings) {
        long head = peekHead();
        if (head != SlotTable.NONE) {
            findings.add(spec.name(), layout, head + ROW);
        }
    }
}
