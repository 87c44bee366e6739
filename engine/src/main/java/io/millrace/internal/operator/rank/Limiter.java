package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyedPort;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;

/** The operator of a {@link LimitOperation}. After its last row its watermark is the end of the input, so the steps after it finish. */
final class Limiter extends KeyedPort {
    private final long skipped;
    private final long end;
    private long seen;
    private boolean hasEnded;

    Limiter(OperatorContext context, long skipped, long count) {
        super(context, new KeyExtractor(context, List.of()));
        this.skipped = skipped;
        end = count == 0 ? 0 : Nanos.plus(skipped, count);
        context.stage().remember(context.node(), new ScalarState(() -> new long[] {seen, hasEnded ? 1 : 0}, saved -> {
            seen = saved[0];
            hasEnded = saved[1] != 0;
        }));
        context.stage().showWatermark(context.node(), () -> seen == end ? Nanos.END : watermark);
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        if (seen < end && seen++ >= skipped) {
            context.out().emit(batch, row, time, Kind.RESULT);
        }
        if (seen == end) {
            watermark(Nanos.END);
        }
    }

    @Override
    protected void watermark(long given) {
        if (!hasEnded) {
            watermark = Math.max(watermark, given);
            hasEnded = given == Nanos.END;
            context.passOn(given);
        }
    }
}
