package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Grid;
import io.millrace.internal.time.Nanos;

/** The one global window of a flow without a key, which has a result even if it never had a row. */
public final class AlwaysEmittingWindow extends TumblingWindows {

    public AlwaysEmittingWindow(Setup setup, Grid allTime) {
        super(setup, allTime);
    }

    @Override
    protected void advance(long previousWatermark) {
        if (watermark == Nanos.END && previousWatermark != Nanos.END) {
            long hash = extractor.hashOf(extractor.key());
            if (context.stage().owns(hash) && table.peek(extractor.key(), hash, Nanos.END) == SlotTable.NONE) {
                table.schedule(table.create(extractor.key(), hash, Nanos.END, 0), Nanos.END);
            }
        }
        super.advance(previousWatermark);
    }
}
