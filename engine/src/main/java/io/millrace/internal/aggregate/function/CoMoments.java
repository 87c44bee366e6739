package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.ResultColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.state.memory.Memory;
import java.util.List;

/**
 * The count, means and sums of products of deviations of two columns, over the rows that have both. As in {@link FloatMoments}, values are taken
 * relative to the first pair. Exact ones are subtracted before they are rounded to doubles.
 */
record CoMoments(NumberColumn y, NumberColumn x, int offset) implements Fold {
    private static final int COUNT = 0;
    private static final int ORIGIN_Y = 8;
    private static final int ORIGIN_X = 24;
    private static final int MEAN_Y = 40;
    private static final int MEAN_X = 48;
    private static final int SQUARES_Y = 56;
    private static final int SQUARES_X = 64;
    private static final int PRODUCTS = 72;
    private static final int BYTES = 80;

    static CoMoments claim(StatePlan plan, NumberColumn y, NumberColumn x) {
        return plan.share(CoMoments.class, List.of(y, x), () -> new CoMoments(y, x, plan.claim(BYTES)));
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (!y.operand().isPresent(batch, row) || !x.operand().isPresent(batch, row)) {
            return;
        }
        long at = state + offset;
        boolean isFirst = Memory.getLong(at + COUNT) == 0;
        takeIn(
                at,
                1,
                distance(y, at + ORIGIN_Y, isFirst, batch, row, workspace),
                distance(x, at + ORIGIN_X, isFirst, batch, row, workspace));
    }

    /** How far a row's value is from an origin, which is two words. The first row's value becomes that. */
    private static double distance(
            NumberColumn column, long origin, boolean isFirst, Batch batch, int row, Workspace workspace) {
        long low = column.operand().getLong(batch, row);
        long high = column.operand().getHigh(batch, row);
        if (isFirst) {
            Memory.putLong(origin, low);
            Memory.putLong(origin + Long.BYTES, high);
        }
        return column.minus(high, low, origin, workspace);
    }

    private static double distance(NumberColumn column, long origin, long other, Workspace workspace) {
        return column.minus(Memory.getLong(other + Long.BYTES), Memory.getLong(other), origin, workspace);
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        long at = state + offset;
        long from = other + offset;
        if (Memory.getLong(at + COUNT) == 0) {
            Memory.copyWords(from, at, BYTES);
        } else if (Memory.getLong(from + COUNT) != 0) {
            takeIn(
                    at,
                    Memory.getLong(from + COUNT),
                    distance(y, at + ORIGIN_Y, from + ORIGIN_Y, workspace) + Memory.getDouble(from + MEAN_Y),
                    distance(x, at + ORIGIN_X, from + ORIGIN_X, workspace) + Memory.getDouble(from + MEAN_X));
            increase(at + SQUARES_Y, Memory.getDouble(from + SQUARES_Y));
            increase(at + SQUARES_X, Memory.getDouble(from + SQUARES_X));
            increase(at + PRODUCTS, Memory.getDouble(from + PRODUCTS));
        }
    }

    /** Adds so many pairs, all at these distances from the origin. */
    private static void takeIn(long at, long added, double meanY, double meanX) {
        long own = Memory.getLong(at + COUNT);
        double share = (double) added / (double) (own + added);
        double weight = share * (double) own;
        double gapY = meanY - Memory.getDouble(at + MEAN_Y);
        double gapX = meanX - Memory.getDouble(at + MEAN_X);
        Memory.putLong(at + COUNT, own + added);
        increase(at + MEAN_Y, gapY * share);
        increase(at + MEAN_X, gapX * share);
        increase(at + SQUARES_Y, gapY * gapY * weight);
        increase(at + SQUARES_X, gapX * gapX * weight);
        increase(at + PRODUCTS, gapY * gapX * weight);
    }

    private static void increase(long address, double by) {
        Memory.putDouble(address, Memory.getDouble(address) + by);
    }

    @Override
    public boolean ignoresGrouping() {
        return false;
    }

    /** A covariance, a correlation or a slope. Each is the sum of products over a divisor, and is null where that is zero. */
    record Output(CoMoments moments, BuiltIn kind, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            long at = state + moments.offset;
            long count = Memory.getLong(at + COUNT);
            double divisor = switch (kind) {
                case COVARIANCE -> (double) Math.max(0, count - 1);
                case POPULATION_COVARIANCE -> (double) count;
                case SLOPE -> Memory.getDouble(at + SQUARES_X);
                default -> rootOfProduct(Memory.getDouble(at + SQUARES_Y), Memory.getDouble(at + SQUARES_X));
            };
            if (divisor == 0) {
                target.in(results).setNull(row);
                return;
            }
            double result = Memory.getDouble(at + PRODUCTS) / divisor;
            // Rounding can take a correlation just past one.
            target.putDouble(results, row, kind == BuiltIn.CORRELATION ? Math.max(-1, Math.min(1, result)) : result);
        }

        /** One root rounds less than two, but the product may be beyond a double. */
        private static double rootOfProduct(double a, double b) {
            double product = a * b;
            return product >= Double.MIN_NORMAL && product <= Double.MAX_VALUE
                    ? Math.sqrt(product)
                    : Math.sqrt(a) * Math.sqrt(b);
        }
    }
}
