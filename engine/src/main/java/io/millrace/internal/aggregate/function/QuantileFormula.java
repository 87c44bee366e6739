package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.BoundFormula;
import io.millrace.internal.aggregate.fold.Formula;
import io.millrace.internal.aggregate.fold.ResultColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.plan.Identity;
import io.millrace.row.Column;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** A quantile by nearest rank. Its fraction is decimal, since in doubles 0.07 of 100 values would be the eighth. */
public record QuantileFormula(String column, long billionths) implements Formula {
    private static final int DECIMALS = 9;
    private static final long BILLION = 1_000_000_000;
    /** As many digits as every double keeps of the decimal that it was written as. */
    private static final MathContext AS_WRITTEN = new MathContext(15);

    public static QuantileFormula of(String column, double q) {
        if (!(q >= 0 && q <= 1)) {
            throw new IllegalArgumentException(
                    "Cannot compute the quantile " + q + " of '" + column + "'. Give 0 to 1, such as 0.99 for p99.");
        }
        BigDecimal fraction = new BigDecimal(q, AS_WRITTEN).setScale(DECIMALS, RoundingMode.DOWN);
        return new QuantileFormula(column, fraction.unscaledValue().longValueExact());
    }

    public String defaultName() {
        return "p" + format(DECIMALS - 2).replace('.', '_') + "_" + column;
    }

    @Override
    public BoundFormula bind(StatePlan plan) {
        Histogram histogram = Histogram.claim(plan, NumberColumn.of(plan, column));
        Column input = plan.input().schema().column(column);
        Identity identity =
                Identity.of("quantile").with("argument", Identity.of(input)).with("fraction", format(DECIMALS));
        return new BoundFormula(identity, input.type(), target -> new Result(histogram, billionths, target));
    }

    @Override
    public String toString() {
        return "quantile(" + column + ", " + format(DECIMALS) + ")";
    }

    private String format(int scale) {
        return BigDecimal.valueOf(billionths, scale).stripTrailingZeros().toPlainString();
    }

    private record Result(Histogram histogram, long billionths, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            long n = histogram.total(state, workspace.blobs());
            if (n > 0) {
                // The ceiling of n * q, in two parts so that neither passes 64 bits.
                long rank = n / BILLION * billionths + (n % BILLION * billionths + BILLION - 1) / BILLION;
                histogram.writeRanked(state, Math.max(1, rank), target.in(results), row, workspace.blobs());
            } else {
                target.in(results).setNull(row);
            }
        }
    }

    @Override
    public Formula distinct() {
        return new OfDistinctValues(this, List.of(column));
    }
}
