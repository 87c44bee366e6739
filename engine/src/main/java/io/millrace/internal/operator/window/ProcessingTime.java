package io.millrace.internal.operator.window;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.time.Nanos;

/** Adapts a window to processing time: the journal clock replaces both its rows' times and its watermark. */
final class ProcessingTime implements OperatorInput {
    private final Stage stage;
    private final KeyedOperator window;
    private final Batch retimed;
    private final Timeline timeline = new Timeline();
    private final long[] times;

    ProcessingTime(OperatorContext context, KeyedOperator window) {
        this.stage = context.stage();
        this.window = window;
        retimed = Batch.view(context.node().input().schema());
        retimed.useTimeline(timeline);
        times = new long[context.capacity()];
        context.onClock(clockNanos -> window.watermark(stage.clockTime()));
    }

    @Override
    public void accept(Batch batch) {
        Timeline given = batch.timeline();
        timeline.shareRows(given);
        timeline.useTimes(times);
        timeline.setLead(Timeline.Lead.UNKNOWN);
        for (int i = 0; i < batch.count(); i++) {
            times[batch.selection()[i]] = stage.clockTime();
        }
        for (int i = 0; i < given.watermarkCount(); i++) {
            if (given.watermark(i) == Nanos.END) {
                timeline.addWatermark(given.watermarkPosition(i), Nanos.END, given.watermarkStep(i));
            }
        }
        retimed.shareColumns(batch);
        retimed.select(batch.selection(), batch.count());
        window.accept(retimed);
    }

    @Override
    public boolean needsWatermarks() {
        return true;
    }

    @Override
    public long steps() {
        return window.steps();
    }
}
