package io.millrace.internal.operator.pattern;

import io.millrace.extension.MatchedRows;
import io.millrace.internal.row.RowView;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import java.util.Arrays;

/** A flyweight that shows a partial or complete match to user code. One thread uses it. */
final class MatchView implements MatchedRows {
    private final PartialLayout layout;
    private final String[] names;
    /** Two for each step, so that a function can hold any of its rows side by side. */
    private final RowView[] views;

    private long partial;
    private boolean lent;

    MatchView(PatternOperation pattern) {
        layout = pattern.partials;
        names = pattern.steps.stream().map(PatternStep::name).toArray(String[]::new);
        views = new RowView[2 * names.length];
        Arrays.setAll(views, i -> new RowView(pattern.input().node().layout()));
    }

    MatchView wrap(long address) {
        partial = address;
        return this;
    }

    /** Ends the view and its rows, so that code that kept them gets an exception rather than freed memory. */
    void release() {
        partial = 0;
        if (lent) {
            lent = false;
            for (RowView view : views) {
                view.release();
            }
        }
    }

    @Override
    public Row previous() {
        return lastOf(layout.lastStep(partial()));
    }

    @Override
    public Row first(String step) {
        int index = indexOf(step);
        return lend(2 * index, layout.firstRow(partial(), index));
    }

    @Override
    public Row last(String step) {
        return lastOf(indexOf(step));
    }

    @Override
    public long count(String step) {
        return layout.rows(partial(), indexOf(step));
    }

    private Row lastOf(int step) {
        return lend(2 * step + 1, layout.lastRow(partial(), step));
    }

    private Row lend(int view, long row) {
        lent = true;
        return views[view].wrap(row, layout.time(row), Kind.RESULT);
    }

    private long partial() {
        if (partial == 0) {
            throw new IllegalStateException(
                    "MatchedRows is good only during the call that it was passed to. Copy out the values that you keep.");
        }
        return partial;
    }

    private int indexOf(String step) {
        for (int i = 0; i < names.length; i++) {
            if (names[i].equals(step)) {
                return i;
            }
        }
        throw new IllegalArgumentException(
                "The pattern has no step '" + step + "'. Its steps are " + Arrays.toString(names) + ".");
    }
}
