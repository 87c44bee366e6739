package io.millrace.internal.aggregate;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.WordBounds;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Computes counts and sums a column at a time, for a set that {@linkplain AggregateSet#hasTerms has terms} and totals that each fit
 * one word. The <em>totals</em> of some rows are their count, which is not 0, and then each sum. One thread uses an instance.
 */
public final class WordTotals {
    private final Accumulator accumulator;
    private final int[] columns;
    private final Fold.Sum[] sums;
    private final ExactTotal[] exactTotals;

    /** For each exact total: its place among the totals. */
    private final int[] places;

    /** Empty unless every output has such a form. */
    private final AggregateOutput.Quick[] outputs;

    private final long[][] terms;
    private final long[][] totals;
    private final long[] oneRow;
    private final long scratch;
    private int failedRow;

    WordTotals(StatePlan plan, List<AggregateOutput> all, Accumulator accumulator, int capacity, long scratch) {
        this.accumulator = accumulator;
        this.scratch = scratch;
        columns = plan.columns();
        sums = plan.folds().stream().filter(Fold.Sum.class::isInstance).toArray(Fold.Sum[]::new);
        exactTotals = plan.folds().stream().map(Fold::soleTotal).toArray(ExactTotal[]::new);
        places = Arrays.stream(exactTotals).mapToInt(this::placeOf).toArray();
        AggregateOutput.Quick[] quick = all.stream()
                .map(output -> output.quick(this::placeOf))
                .filter(Objects::nonNull)
                .toArray(AggregateOutput.Quick[]::new);
        outputs = quick.length == all.size() ? quick : new AggregateOutput.Quick[0];
        terms = new long[sums.length][capacity];
        totals = new long[1 + sums.length][capacity];
        oneRow = new long[totals.length];
    }

    /** An exact total that is no sum's counts rows. */
    private int placeOf(ExactTotal total) {
        int sum = sums.length;
        while (sum > 0 && !total.equals(sums[sum - 1].soleTotal())) {
            sum--;
        }
        return sum;
    }

    /** By sum and then by position: what each row adds, as {@link #findTerms} has found it. */
    public long[][] terms() {
        return terms;
    }

    /** By place and then by position: the totals that {@link #write} is to take. */
    public long[][] totals() {
        return totals;
    }

    /**
     * Finds the terms of a range of rows. It returns the bitwise OR of their absolute values, or a negative number if a row has a null
     * or a term does not fit a word.
     */
    public long findTerms(Batch batch, int from, int to) {
        for (int column : columns) {
            if (batch.column(column).hasNulls()) {
                return -1;
            }
        }
        long bits = 0;
        for (int i = 0; i < sums.length; i++) {
            sums[i].findTerms(batch, from, to, terms[i]);
            bits |= WordBounds.magnitudes(terms[i], from, to);
        }
        return bits;
    }

    /** Makes a state that of some totals. */
    public void set(long state, long[] given) {
        for (int i = 0; i < exactTotals.length; i++) {
            exactTotals[i].set(state, given[places[i]]);
        }
    }

    /** Sets the aggregates' columns at a range of positions, each from its {@link #totals}. */
    public void write(Batch results, int from, int to) {
        for (int row = from; outputs.length == 0 && row < to; row++) {
            writeFromState(results, row);
        }
        for (AggregateOutput.Quick output : outputs) {
            for (int row = from; (row = output.writeAll(totals, results, row, to)) < to; row++) {
                writeFromState(results, row);
            }
        }
    }

    private void writeFromState(Batch results, int row) {
        failedRow = row;
        for (int place = 0; place < totals.length; place++) {
            oneRow[place] = totals[place][row];
        }
        set(scratch, oneRow);
        accumulator.write(scratch, results, row);
    }

    /** The position of the row for which {@link #write} threw. */
    public int failedRow() {
        return failedRow;
    }
}
