package io.millrace.internal.aggregate.fold;

import static java.util.Objects.requireNonNull;

import io.millrace.extension.AggregateFunction;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.row.RowLayout;
import org.jspecify.annotations.Nullable;

/** Calls a user's function for one worker, through views that end with each call. */
public final class CustomRunner {
    private final AggregateFunction function;
    private final BatchRow rowView;
    private final StateView stateView = new StateView();
    private final StateView otherView = new StateView();
    private @Nullable ResultValue value;

    CustomRunner(AggregateFunction shared, RowLayout input) {
        function = requireNonNull(shared.forWorker(), () -> "forWorker of " + shared.name() + " gave null");
        rowView = new BatchRow(input);
    }

    public void add(long state, int bytes, Batch batch, int row) {
        try {
            function.add(stateView.writable(state, bytes), rowView.wrap(batch, row));
        } finally {
            stateView.release();
            rowView.release();
        }
    }

    public void merge(long state, long other, int bytes) {
        try {
            function.merge(stateView.writable(state, bytes), otherView.readOnly(other, bytes));
        } finally {
            stateView.release();
            otherView.release();
        }
    }

    /** The target is the same in every call. */
    public void write(long state, int bytes, Batch results, int row, ResultColumn target) {
        if (value == null) {
            value = new ResultValue(target);
        }
        value.clear();
        try {
            function.write(stateView.readOnly(state, bytes), value);
        } finally {
            stateView.release();
        }
        value.copyTo(target.in(results), row);
    }
}
