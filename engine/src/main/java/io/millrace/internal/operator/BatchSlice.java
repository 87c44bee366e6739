package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.row.Schema;

/** A view of part of a batch: a range of its selected rows, and a range of its watermarks. */
public final class BatchSlice {
    private final Batch view;
    private final Timeline timeline = new Timeline();
    private final int[] selection;

    public BatchSlice(Schema schema, int capacity) {
        view = Batch.view(schema);
        selection = new int[capacity];
    }

    /** Shows a range of a batch's selection, with a timeline that has no watermarks yet. */
    Batch ofRows(Batch batch, int from, int to) {
        view.shareColumns(batch);
        view.useTimeline(timeline);
        timeline.shareRows(batch.timeline());
        if (from == 0) {
            view.select(batch.selection(), to);
        } else {
            System.arraycopy(batch.selection(), from, selection, 0, to - from);
            view.select(selection, to - from);
        }
        return view;
    }

    /** Shows all that comes before one of a batch's selected rows. */
    public Batch before(Batch batch, int index) {
        ofRows(batch, 0, index);
        Timeline whole = batch.timeline();
        for (int i = 0; i < whole.watermarkCount() && whole.watermarkPosition(i) <= batch.selection()[index]; i++) {
            timeline.addWatermark(whole.watermarkPosition(i), whole.watermark(i), whole.watermarkStep(i));
        }
        return view;
    }
}
