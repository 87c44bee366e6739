package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyedPort;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/** The base class of operators that have one slot for each partition, whose timer closes it. */
public abstract class PartitionOperator extends KeyedPort {
    protected final SlotTable partitions;
    protected final SlotHints hints;
    private final boolean holdsWatermark;

    /**
     * @param holdsWatermark whether rows leave at the end of the input. They keep their event times, so no earlier watermark is passed on,
     *     and none of them is late for the next step.
     */
    @SuppressWarnings("this-escape") // The stage calls back only once all its operators are built.
    protected PartitionOperator(
            OperatorContext context,
            List<String> key,
            int slotBytes,
            List<Integer> blobOffsets,
            boolean holdsWatermark) {
        super(context, new KeyExtractor(context, key));
        this.holdsWatermark = holdsWatermark;
        partitions = context.table("partitions", extractor, slotBytes, blobOffsets);
        hints = context.hints(partitions);
        context.stage().remember(context.node(), ScalarState.of(() -> watermark, saved -> watermark = saved));
        context.stage().showWatermark(context.node(), () -> watermark);
    }

    /** Closes the partitions whose timers the watermark has reached. */
    protected void closeDue() {
        for (long partition; (partition = partitions.pollDue(watermark)) != SlotTable.NONE; ) {
            order.firing(partitions.timerTime(partition), partitions.origin(partition));
            close(partition);
        }
    }

    /** Gives what a partition has still to give, and removes it. */
    protected abstract void close(long partition);

    @Override
    protected final void watermarks(Timeline timeline, int from, int to) {
        long last = timeline.watermark(to - 1);
        if (last < partitions.earliestTimer()
                && !timeline.hasIdle()
                && (holdsWatermark || !context.passesWatermarksOn())) {
            watermark = Math.max(watermark, last);
        } else {
            super.watermarks(timeline, from, to);
        }
    }

    @Override
    protected final void watermark(long given) {
        watermark = Math.max(watermark, given);
        order.nextStep();
        closeDue();
        if (!holdsWatermark || given == Nanos.END) {
            context.passOn(given == Nanos.IDLE ? given : watermark);
        }
    }
}
