package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.ColumnWord;
import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.number.Words;
import java.util.List;
import java.util.function.Supplier;

/** Sums an integer or decimal column over the rows that also have a {@code partner}, which may be the same column. */
record ExactSum(InputColumn value, InputColumn partner, ExactTotal total) implements Fold.Sum {
    static ExactTotal claim(StatePlan plan, NumberColumn value, NumberColumn partner) {
        if (value.isDecfloat()) {
            return DecfloatSum.claim(plan, value, partner, /* multiplies= */ false);
        }
        Supplier<ExactSum> fold = () ->
                new ExactSum(value.operand(), partner.operand(), plan.claimTotal(value.words() + 1, value.scale()));
        return plan.share(ExactSum.class, List.of(value, partner), fold).total;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row) && partner.isPresent(batch, row)) {
            addWords(state, value.getLong(batch, row), value.getHigh(batch, row), time);
        }
    }

    @Override
    public List<ColumnWord> words() {
        return value.words();
    }

    @Override
    public void addWords(long state, long first, long second, long time) {
        if (value.bytes() == Long.BYTES || Words.fitsWord(second, first)) {
            total.add(state, first);
        } else {
            total.add(state, 0, second, first);
        }
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        total.merge(state, other);
    }

    @Override
    public void findTerms(Batch batch, int from, int to, long[] terms) {
        System.arraycopy(value.lows(batch), from, terms, from, to - from);
        for (int row = from; !value.isWord() && row < to; row++) {
            terms[row] = Words.fitsWord(value.getHigh(batch, row), terms[row]) ? terms[row] : NO_TERM;
        }
    }

    @Override
    public ExactTotal soleTotal() {
        return total;
    }
}
