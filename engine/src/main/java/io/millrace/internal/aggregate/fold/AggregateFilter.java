package io.millrace.internal.aggregate.fold;

import static java.util.Objects.requireNonNull;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchFilter;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.row.RowLayout;
import java.util.Arrays;
import java.util.List;

/** Evaluates the filters of an aggregate, and keeps the verdict on each row of the current batch. One worker uses an instance. */
final class AggregateFilter {
    private final RowFilter[] filters;
    private final BatchRow view;
    private final Batch narrowed;
    private final int[][] kept;
    private final boolean[] open = new boolean[Batch.MAX_ROWS];
    private final boolean takesBatches;
    private boolean judged;

    AggregateFilter(List<RowFilter> shared, RowLayout input) {
        filters = shared.stream()
                .map(filter -> requireNonNull(filter.forWorker(), "forWorker of an aggregate's filter gave null"))
                .toArray(RowFilter[]::new);
        takesBatches = Arrays.stream(filters)
                .allMatch(filter -> filter instanceof BatchFilter all && all.reads(input.schema()));
        view = new BatchRow(input);
        narrowed = Batch.view(input.schema());
        kept = new int[takesBatches ? filters.length : 0][Batch.MAX_ROWS];
    }

    /** Judges all rows of a batch at once, if it can. */
    void prepare(Batch batch) {
        judged = false;
        if (!takesBatches) {
            return;
        }
        narrowed.share(batch);
        try {
            for (int i = 0; i < filters.length; i++) {
                narrowed.select(kept[i], ((BatchFilter) filters[i]).select(narrowed, kept[i]));
            }
        } catch (RuntimeException e) {
            // The row that fails may be late, and never added. If it is added, it fails again by itself.
            return;
        }
        mark(batch, false);
        mark(narrowed, true);
        judged = true;
    }

    private void mark(Batch rows, boolean passes) {
        int[] selection = rows.selection();
        for (int i = 0; i < rows.count(); i++) {
            open[selection[i]] = passes;
        }
    }

    private void judge(Batch batch, int row) {
        if (judged) {
            return;
        }
        view.wrap(batch, row);
        try {
            boolean passes = true;
            for (int i = 0; passes && i < filters.length; i++) {
                passes = filters[i].test(view);
            }
            open[row] = passes;
        } finally {
            view.release();
        }
    }

    /** Evaluates one set of filters for a row, ahead of all the folds that depend on it. It keeps no state. */
    record Check(int gate) implements Fold {
        @Override
        public void add(long state, Batch batch, int row, long time, Workspace workspace) {
            workspace.gate(gate).judge(batch, row);
        }

        @Override
        public void merge(long state, long other, Workspace workspace) {}
    }

    /** A fold that sees only the rows that pass a set of filters. */
    record Behind(int gate, Fold fold) implements Fold {
        @Override
        public void add(long state, Batch batch, int row, long time, Workspace workspace) {
            if (workspace.gate(gate).open[row]) {
                fold.add(state, batch, row, time, workspace);
            }
        }

        @Override
        public void merge(long state, long other, Workspace workspace) {
            fold.merge(state, other, workspace);
        }

        @Override
        public boolean ignoresGrouping() {
            return fold.ignoresGrouping();
        }
    }
}
