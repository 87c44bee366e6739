package io.millrace.internal.operator.pattern;

import io.millrace.extension.MatchedRows;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowView;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import java.util.Arrays;

/** A flyweight that shows a partial or complete match to user code. One thread uses it. */
final class MatchView implements MatchedRows {
    private final PartialLayout layout;
    private final String[] names;
    private final int keptRows;
    private final MatchAggregates aggregates;
    /** One for each kept row, so that a function can hold any of them side by side, and a last one for no row. */
    private final RowView[] views;

    private final long nulls;

    private long partial;
    private int testedStep;

    /** A bit for each view that is lent, by its index modulo 64. */
    private long lent;

    MatchView(OperatorContext context, PatternOperation pattern, MatchAggregates aggregates) {
        this.aggregates = aggregates;
        keptRows = pattern.rules.keptRows();
        nulls = context.scratch(Long.BYTES + pattern.input().node().layout().paddedBytes()) + Long.BYTES;
        layout = pattern.partials;
        names = pattern.steps.stream().map(PatternStep::name).toArray(String[]::new);
        views = new RowView[2 * keptRows * names.length + 1];
        Arrays.setAll(views, i -> new RowView(pattern.input().node().layout()));
    }

    /** Turns to a partial match, for the condition of a step, or for no condition with -1. */
    MatchView wrap(long address, int step) {
        testedStep = step;
        partial = address;
        return this;
    }

    /** Ends the view and its rows, so that code that kept them gets an exception rather than freed memory. */
    void release() {
        partial = 0;
        for (; lent != 0; lent &= lent - 1) {
            for (int view = Long.numberOfTrailingZeros(lent); view < views.length; view += Long.SIZE) {
                views[view].release();
            }
        }
    }

    @Override
    public Row previous() {
        return lastOf(layout.lastStep(partial()), 0);
    }

    @Override
    public Row previous(int offset) {
        long left = kept(offset);
        for (int step = names.length - 1; step >= 0; step--) {
            if (left < layout.rows(partial(), step)) {
                return lastOf(step, (int) left);
            }
            left -= layout.rows(partial, step);
        }
        return lend(views.length - 1, nulls);
    }

    @Override
    public Row first(int offset) {
        long left = kept(offset);
        for (int step = 0; step < names.length; step++) {
            if (left < layout.rows(partial(), step)) {
                return firstOf(step, (int) left);
            }
            left -= layout.rows(partial, step);
        }
        return lend(views.length - 1, nulls);
    }

    @Override
    public Row first(String step) {
        return first(step, 0);
    }

    @Override
    public Row first(String step, int offset) {
        return firstOf(indexOf(step), kept(offset));
    }

    @Override
    public Row last(String step) {
        return last(step, 0);
    }

    @Override
    public Row last(String step, int offset) {
        return lastOf(indexOf(step), kept(offset));
    }

    @Override
    public long count() {
        return layout.rows(partial());
    }

    @Override
    public Row aggregate(String name) {
        return aggregates.read(name, partial(), testedStep);
    }

    @Override
    public long count(String step) {
        return layout.rows(partial(), indexOf(step));
    }

    private int kept(int offset) {
        if (offset < 0 || offset >= keptRows) {
            throw new IllegalArgumentException("This pattern keeps the rows at offsets from 0 to " + (keptRows - 1)
                    + ", and not " + offset + ". Keep more with keeping().");
        }
        return offset;
    }

    private Row firstOf(int step, int offset) {
        return lend(2 * (step * keptRows + offset), layout.firstRow(partial(), step, offset));
    }

    private Row lastOf(int step, int offset) {
        return lend(2 * (step * keptRows + offset) + 1, layout.lastRow(partial(), step, offset));
    }

    private Row lend(int view, long row) {
        lent |= 1L << view;
        return views[view].wrap(row, layout.time(row), Kind.RESULT);
    }

    private long partial() {
        if (partial == 0) {
            throw new IllegalStateException(
                    "MatchedRows is good only during the call that it was passed to. Copy out the values that you keep.");
        }
        return partial;
    }

    @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // Identity is the fast path, and equality follows.
    private int indexOf(String step) {
        for (int i = 0; i < names.length; i++) {
            if (names[i] == step) {
                return i;
            }
        }
        return indexOfEqual(step);
    }

    private int indexOfEqual(String step) {
        for (int i = 0; i < names.length; i++) {
            if (names[i].equals(step)) {
                return i;
            }
        }
        throw new IllegalArgumentException(
                "The pattern has no step '" + step + "'. Its steps are " + Arrays.toString(names) + ".");
    }
}
