package io.millrace.internal.operator.transform;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.ChainedInput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.WatermarkCoalescer;
import io.millrace.internal.operator.WatermarkCoalescer.Channel;
import io.millrace.internal.plan.Node;
import io.millrace.internal.time.Nanos;
import java.util.List;
import java.util.stream.LongStream;

/** Passes on the rows of several inputs as they come, with the least watermark of the inputs that are not idle. */
public final class UnionOperator {
    private final WatermarkCoalescer least;
    private final List<Channel> inputs;
    private final OperatorInput out;
    private final Batch result;
    private final Timeline timeline = new Timeline();

    // The position and step of the current watermark.
    private int position;
    private long step;

    public UnionOperator(Stage stage, Node node, OperatorInput out) {
        this.least = new WatermarkCoalescer(watermark -> timeline.addWatermark(position, watermark, step));
        this.result = Batch.view(node.schema());
        result.useTimeline(timeline);
        this.inputs =
                node.inputs().stream().map(input -> least.add(Nanos.BEGINNING)).toList();
        this.out = out;
        stage.showWatermark(node, least::watermark);
        stage.remember(node, new ScalarState(this::save, this::restore));
    }

    private long[] save() {
        LongStream watermarks = inputs.stream().mapToLong(input -> input.watermark);
        return least.save(watermarks).build().toArray();
    }

    private void restore(long[] saved) {
        for (int i = 0; i < inputs.size(); i++) {
            inputs.get(i).watermark = saved[1 + i];
        }
        least.restore(saved, inputs.size());
    }

    public OperatorInput input(int port) {
        Channel channel = inputs.get(port);
        return new ChainedInput(out) {
            @Override
            public void accept(Batch batch) {
                handOn(channel, batch);
            }
        };
    }

    private void handOn(Channel channel, Batch batch) {
        Timeline given = batch.timeline();
        timeline.shareRows(given);
        if (channel.isIdle() || channel.watermark < least.watermark()) {
            // The union went on while this input was idle.
            timeline.setLead(Timeline.Lead.UNKNOWN);
        }
        for (int i = 0; i < given.watermarkCount(); i++) {
            position = given.watermarkPosition(i);
            step = given.watermarkStep(i);
            if (given.watermark(i) == Nanos.IDLE) {
                least.markIdle(channel);
                timeline.setLead(Timeline.Lead.UNKNOWN);
            } else {
                least.raise(channel, given.watermark(i));
            }
        }
        result.shareColumns(batch);
        result.select(batch.selection(), batch.count());
        out.accept(result);
    }
}
