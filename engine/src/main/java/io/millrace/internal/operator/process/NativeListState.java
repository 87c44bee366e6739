package io.millrace.internal.operator.process;

import io.millrace.extension.ListState;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A function's list state. Each element is a slot of its own, named by consecutive numbers, so a checkpoint writes only those that
 * changed.
 *
 * <pre>
 * head:    | first number | number after the last |
 * element: | expiry | row |
 * </pre>
 */
final class NativeListState extends NativeState implements ListState {
    private static final int FIRST = 0;
    private static final int END = 8;
    private static final int HEAD_BYTES = 16;
    private static final int ROW = 8;

    private final SlotTable elements;
    private final RowImporter importer;
    private final RowCopy shown;
    private final RowCopy shownFirst;
    private final RowCopy shownLast;

    NativeListState(FunctionCall call, StateSpec spec, RowLayout layout) {
        super(call, spec, layout, HEAD_BYTES);
        elements = call.table("elements of " + spec.title(), ROW + layout.paddedBytes());
        importer = new RowImporter(call, layout, "the " + spec.title(), "its newElement()");
        shown = new RowCopy(call, layout);
        shownFirst = new RowCopy(call, layout);
        shownLast = new RowCopy(call, layout);
    }

    @Override
    public long size() {
        call.check();
        return sizeOf(peekHead());
    }

    @Override
    public Row get(long index) {
        call.check();
        long head = peekHead();
        if (index < 0 || index >= sizeOf(head)) {
            throw new IndexOutOfBoundsException(
                    "The " + spec.title() + " has no element " + index + ", as its size is " + sizeOf(head) + ".");
        }
        return shown.of(element(head, index) + ROW);
    }

    @Override
    public @Nullable Row first() {
        call.check();
        long head = peekHead();
        return head == SlotTable.NONE ? null : shownFirst.of(element(head, 0) + ROW);
    }

    @Override
    public @Nullable Row last() {
        call.check();
        long head = peekHead();
        return head == SlotTable.NONE ? null : shownLast.of(element(head, sizeOf(head) - 1) + ROW);
    }

    @Override
    public RowBuilder newElement() {
        return importer.start();
    }

    @Override
    public void add(RowBuilder element) {
        append(importer.take(element));
    }

    @Override
    public void add(Row element) {
        append(importer.take(element));
    }

    private void append(long row) {
        long head = beginWrite();
        long number = Memory.getLong(head + END);
        long element = call.create(elements, number);
        Memory.putLong(element, newExpiry);
        Memory.copyWords(row, element + ROW, layout.paddedBytes());
        Memory.putLong(head + END, number + 1);
    }

    @Override
    public boolean removeFirst() {
        call.check();
        long head = findHead();
        if (head != SlotTable.NONE) {
            removeOldest(head);
        }
        return head != SlotTable.NONE;
    }

    @Override
    public boolean removeLast() {
        call.check();
        long head = findHead();
        if (head != SlotTable.NONE) {
            long number = Memory.getLong(head + END) - 1;
            Memory.putLong(head + END, number);
            discard(head, number);
        }
        return head != SlotTable.NONE;
    }

    @Override
    protected void removeOldest(long head) {
        long number = Memory.getLong(head + FIRST);
        Memory.putLong(head + FIRST, number + 1);
        discard(head, number);
    }

    private void discard(long head, long number) {
        elements.remove(call.find(elements, number));
        if (sizeOf(head) == 0) {
            heads.remove(head);
        }
    }

    @Override
    protected long oldestExpiry(long head) {
        return Memory.getLong(element(head, 0));
    }

    @Override
    protected long newestExpiry(long head) {
        return Memory.getLong(element(head, sizeOf(head) - 1));
    }

    @Override
    void inspect(StateInspector.Findings findings) {
        long head = peekHead();
        for (long index = 0; index < sizeOf(head); index++) {
            findings.add(spec.name(), layout, element(head, index) + ROW);
        }
    }

    private long element(long head, long index) {
        return call.peek(elements, Memory.getLong(head + FIRST) + index);
    }

    private static long sizeOf(long head) {
        return head == SlotTable.NONE ? 0 : Memory.getLong(head + END) - Memory.getLong(head + FIRST);
    }
}
