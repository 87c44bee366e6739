package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * The base class of keyed operators that take rows in time order, and then in the order of arrival. They wait in an
 * {@link OrderBuffer}, from which {@link #advance} is to release them, and one behind the watermark is late. Its operation must
 * {@linkplain Operation.Keyed#seesAllKeys see all keys}.
 */
public abstract class OrderedOperator extends KeyedOperator {
    protected final OrderBuffer waiting;
    private final LateOutput late;

    protected OrderedOperator(OperatorContext context, List<String> key) {
        super(context, key);
        late = context.lateOutput("late");
        waiting = new OrderBuffer(context, "waiting rows", extractor.format());
    }

    @Override
    protected final long runLimit() {
        return Nanos.END;
    }

    @Override
    protected boolean runsTakeRowsAtWatermark() {
        return false;
    }

    @Override
    protected final int mostRunRows() {
        return waiting.intake().mostRunRows();
    }

    @Override
    protected final int stripRows() {
        return context.capacity();
    }

    @Override
    protected final void addRun(Batch batch, int from, int to) {
        waiting.intake().add(batch, extractor, from, to);
    }

    @Override
    protected final void add(Batch batch, int row, long time) {
        if (time < watermark) {
            late.setAside(batch, row);
        } else {
            waiting.intake().add(batch, extractor, row);
        }
    }

    /** A row at the watermark waits for nothing. Every worker knows that, so they still agree on the steps. */
    @Override
    protected void afterRow(long time) {
        if (time == watermark && watermark != Nanos.BEGINNING) {
            watermark(watermark);
        }
    }
}
