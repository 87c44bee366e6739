package io.millrace.internal.operator.process;

import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowView;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Kind;
import io.millrace.row.Row;

/** Shows the user's function a copy of a stored row, so that removing the row leaves no view of freed memory. */
final class RowCopy {
    private final FunctionCall call;
    private final int bytes;
    private final long copy;
    private final RowView view;

    RowCopy(FunctionCall call, RowLayout layout) {
        this.call = call;
        bytes = layout.paddedBytes();
        copy = call.context.scratch(bytes);
        view = call.view(layout);
    }

    Row of(long row) {
        keep(row);
        return view();
    }

    void keep(long row) {
        Memory.copyWords(row, copy, bytes);
    }

    /** The row last copied. */
    Row view() {
        return view.wrap(copy, call.time(), Kind.RESULT);
    }

    long address() {
        return copy;
    }
}
