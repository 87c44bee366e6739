package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.ResultColumn;
import io.millrace.internal.aggregate.fold.Total;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.number.FloatingDigits;
import io.millrace.internal.number.Operands;
import io.millrace.internal.number.SmallDivider;
import io.millrace.internal.number.WideInt;
import io.millrace.internal.number.Words;
import io.millrace.row.ColumnType;
import java.math.RoundingMode;
import java.util.function.ToIntFunction;

/** The outputs of the built-in aggregates. One that has no value, such as a sum of no rows, sets its column to null. */
final class BuiltInOutputs {
    private BuiltInOutputs() {}

    private record QuickTotal(int place, ResultColumn target) implements AggregateOutput.Quick {
        @Override
        public int writeAll(long[][] totals, Batch results, int from, int to) {
            System.arraycopy(totals[place], from, target.in(results).words(), from, to - from);
            target.in(results).extendSigns(from, to);
            return to;
        }
    }

    private record QuickQuotient(int dividend, int exponent, int divisor, ResultColumn target, SmallDivider divider)
            implements AggregateOutput.Quick {
        @Override
        public int writeAll(long[][] totals, Batch results, int from, int to) {
            long[] words = target.in(results).words();
            long[] dividends = totals[dividend];
            long[] divisors = totals[divisor];
            int row = exponent == 0 ? divider.divideAll(dividends, divisors, words, from, to) : from;
            for (; row < to; row++) {
                words[row] = Words.scaledQuotient(dividends[row], exponent, divisors[row]);
                if (words[row] == Words.NO_QUOTIENT) {
                    break;
                }
            }
            target.in(results).extendSigns(from, row);
            return row;
        }
    }

    record Count(ExactTotal count, ResultColumn target) implements AggregateOutput {
        @Override
        public Quick quick(ToIntFunction<ExactTotal> places) {
            return new QuickTotal(places.applyAsInt(count), target);
        }

        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            target.in(results).set(row, count.low(state));
        }
    }

    record KeptValue(StoredValue kept, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            if (kept.isPresent(state)) {
                target.in(results).load(row, kept.address(state), kept.bytes());
            } else {
                target.in(results).setNull(row);
            }
        }
    }

    /** A total whose column is an int64, or a decimal of the same scale. */
    record ExactTotalOutput(ExactTotal total, ResultColumn target) implements AggregateOutput {
        @Override
        public Quick quick(ToIntFunction<ExactTotal> places) {
            return new QuickTotal(places.applyAsInt(total), target);
        }

        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            if (total.isEmpty(state)) {
                target.in(results).setNull(row);
                return;
            }
            if (total.fitsWord(state)) {
                long digits = total.low(state);
                target.in(results).setDecimal(row, digits >> 63, digits);
            } else if (target.type().equals(ColumnType.INT64)) {
                throw target.overflow("Declare its input as decimal(38,0), whose sum may have 38 digits.");
            } else {
                WideInt digits = total.load(state, workspace.left());
                target.putDecimal(results, row, digits, "Declare its input with fewer decimals, or as float64.");
            }
        }
    }

    record DecfloatTotal(ExactTotal total, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            if (total.isEmpty(state)) {
                target.in(results).setNull(row);
                return;
            }
            WideInt words = total.load(state, workspace.left());
            if (!FloatingDigits.pack(workspace.operands(), FloatingDigits.round(workspace.operands(), total.scale()))) {
                throw target.overflow("Round its input to fewer decimals, or declare it as float64.");
            }
            target.in(results).setDecimal(row, words.high(), words.low());
        }
    }

    record FloatTotalOutput(FloatTotal total, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            if (!total.isEmpty(state)) {
                target.putDouble(results, row, total.toDouble(state, workspace));
            } else {
                target.in(results).setNull(row);
            }
        }
    }

    record ExactQuotient(ExactTotal dividend, ExactTotal divisor, ResultColumn target) implements AggregateOutput {
        private int exponent() {
            return target.type().scale() + divisor.scale() - dividend.scale();
        }

        @Override
        public Quick quick(ToIntFunction<ExactTotal> places) {
            SmallDivider divider = new SmallDivider(Batch.MAX_ROWS);
            return new QuickQuotient(
                    places.applyAsInt(dividend), exponent(), places.applyAsInt(divisor), target, divider);
        }

        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            int exponent = exponent();
            if (dividend.fitsWord(state) && divisor.fitsWord(state)) {
                long quotient = Words.scaledQuotient(dividend.low(state), exponent, divisor.low(state));
                if (quotient != Words.NO_QUOTIENT) {
                    target.in(results).setDecimal(row, quotient >> 63, quotient);
                    return;
                }
            }
            writeWide(state, results, row, exponent, workspace);
        }

        private void writeWide(long state, Batch results, int row, int exponent, Workspace workspace) {
            WideInt by = divisor.load(state, workspace.right());
            if (by.signum() != 0) {
                WideInt quotient = dividend.load(state, workspace.left());
                quotient.divide(exponent, by, RoundingMode.HALF_EVEN);
                target.putDecimal(
                        results, row, quotient, "Round it to fewer decimals, or declare its input as float64.");
            } else {
                target.in(results).setNull(row);
            }
        }
    }

    /** The double nearest to the quotient of two exact totals. */
    record ExactRatio(ExactTotal dividend, ExactTotal divisor, ResultColumn target) implements AggregateOutput {
        @Override
        public Quick quick(ToIntFunction<ExactTotal> places) {
            int exponent = divisor.scale() - dividend.scale();
            return new QuickRatio(
                    places.applyAsInt(dividend), exponent, places.applyAsInt(divisor), target, new Operands());
        }

        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            dividend.load(state, workspace.left());
            if (divisor.load(state, workspace.right()).signum() != 0) {
                target.putDouble(results, row, ratio(workspace.operands(), divisor.scale() - dividend.scale()));
            } else {
                target.in(results).setNull(row);
            }
        }
    }

    private record QuickRatio(int dividend, int exponent, int divisor, ResultColumn target, Operands operands)
            implements AggregateOutput.Quick {
        @Override
        public int writeAll(long[][] totals, Batch results, int from, int to) {
            int row = from;
            for (; row < to && totals[divisor][row] != 0; row++) {
                operands.left().set(totals[dividend][row]);
                operands.right().set(totals[divisor][row]);
                target.putDouble(results, row, ratio(operands, exponent));
            }
            return row;
        }
    }

    /** The left operand over the right, times a power of ten. */
    private static double ratio(Operands operands, int exponent) {
        return operands.left().scaleUp(exponent).ratio(operands.right().scaleUp(-exponent));
    }

    record FloatQuotient(FloatTotal dividend, Total divisor, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            double by = divisor.toDouble(state, workspace);
            if (by != 0) {
                target.putDouble(results, row, dividend.toDouble(state, workspace) / by);
            } else {
                target.in(results).setNull(row);
            }
        }
    }

    /**
     * The textbook formula, {@code (n * squares - sum^2) / (n * freedom)}. It cancels badly in doubles, but here it is
     * exact up to one rounding, so the result does not depend on how rows were split and merged.
     */
    record ExactVariance(ExactTotal count, ExactTotal sum, ExactTotal squares, BuiltIn kind, ResultColumn target)
            implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            long n = count.low(state);
            long freedom = kind.freedom(n);
            if (freedom > 0) {
                WideInt right = sum.load(state, workspace.right());
                WideInt left = squares.load(state, workspace.left())
                        .multiply(n)
                        .add(right.multiply(right).negate());
                double variance = left.ratio(right.set(n).multiply(freedom).scaleUp(squares.scale()));
                target.putDouble(results, row, kind.fromVariance(variance));
            } else {
                target.in(results).setNull(row);
            }
        }
    }

    record FloatVariance(FloatMoments moments, BuiltIn kind, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            long freedom = kind.freedom(moments.count(state));
            if (freedom > 0) {
                target.putDouble(results, row, kind.fromVariance(moments.squares(state) / (double) freedom));
            } else {
                target.in(results).setNull(row);
            }
        }
    }
}
