package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.ColumnWord;
import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.WordBounds;
import io.millrace.internal.number.Words;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sums the products of two integer or decimal columns. */
record ExactProductSum(InputColumn a, InputColumn b, ExactTotal total) implements Fold.Sum {
    static ExactTotal claim(StatePlan plan, NumberColumn a, NumberColumn b) {
        if (a.operand().index() > b.operand().index()) {
            return claim(plan, b, a);
        }
        if (a.isDecfloat() || b.isDecfloat()) {
            return DecfloatSum.claim(plan, a, b, /* multiplies= */ true);
        }
        Supplier<ExactProductSum> fold = () -> new ExactProductSum(
                a.operand(), b.operand(), plan.claimTotal(a.words() + b.words() + 1, a.scale() + b.scale()));
        return plan.share(ExactProductSum.class, List.of(a, b), fold).total;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (a.isPresent(batch, row) && b.isPresent(batch, row)) {
            long lowA = a.getLong(batch, row);
            long lowB = b.getLong(batch, row);
            long upperA = upper(a, batch, row, lowA);
            long upperB = upper(b, batch, row, lowB);
            addWords(state, lowA, lowB, time);
            if ((upperA | upperB) != 0) {
                addUpperProducts(state, upperA, lowA, upperB, lowB);
            }
        }
    }

    /** A value is {@code upper * 2^64 + low} with both signed, so that the upper part of what fits a word is 0. */
    private static long upper(InputColumn operand, Batch batch, int row, long low) {
        return operand.bytes() == Long.BYTES ? 0 : operand.getHigh(batch, row) - (low >> 63);
    }

    private void addUpperProducts(long state, long upperA, long lowA, long upperB, long lowB) {
        if (upperA != 0) {
            addProduct(state, 1, upperA, lowB);
        }
        if (upperB != 0) {
            addProduct(state, 1, lowA, upperB);
        }
        if (upperA != 0 && upperB != 0) {
            addProduct(state, 2, upperA, upperB);
        }
    }

    private void addProduct(long state, int word, long x, long y) {
        total.add(state, word, Math.multiplyHigh(x, y), x * y);
    }

    @Override
    public @Nullable List<ColumnWord> words() {
        return a.isWord() && b.isWord() ? List.of(a.words().get(0), b.words().get(0)) : null;
    }

    @Override
    public void addWords(long state, long first, long second, long time) {
        if ((first | second) >>> 31 == 0 || Words.fitsWord(Math.multiplyHigh(first, second), first * second)) {
            total.add(state, first * second);
        } else {
            addProduct(state, 0, first, second);
        }
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        total.merge(state, other);
    }

    @Override
    public void findTerms(Batch batch, int from, int to, long[] terms) {
        if (a.isWord() && b.isWord() && WordBounds.multiplyIfSmall(a.lows(batch), b.lows(batch), from, to, terms)) {
            return;
        }
        for (int row = from; row < to; row++) {
            terms[row] = term(batch, row);
        }
    }

    private long term(Batch batch, int row) {
        long x = a.getLong(batch, row);
        long y = b.getLong(batch, row);
        boolean narrow = (upper(a, batch, row, x) | upper(b, batch, row, y)) == 0;
        return narrow && Words.fitsWord(Math.multiplyHigh(x, y), x * y) ? x * y : NO_TERM;
    }

    @Override
    public ExactTotal soleTotal() {
        return total;
    }
}
