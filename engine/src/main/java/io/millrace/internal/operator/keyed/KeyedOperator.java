package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.plan.Node;
import io.millrace.internal.time.Nanos;
import java.util.List;

/** The base class of keyed operators with one input. It passes on each watermark after firing the timers that this reaches. */
public abstract class KeyedOperator extends KeyedPort {
    protected final Node node;

    protected KeyedOperator(OperatorContext context, List<String> key) {
        this(context, new KeyFormat(context.node().input().layout(), key));
    }

    @SuppressWarnings("this-escape") // The stage calls back only once all its operators are built.
    protected KeyedOperator(OperatorContext context, KeyFormat key) {
        super(context, new KeyExtractor(context, key));
        node = context.node();
        context.stage().remember(node, ScalarState.of(() -> watermark, saved -> watermark = saved));
        context.stage().showWatermark(node, () -> watermark);
        context.stage().answer(node, (keyRow, findings) -> {
            beforeQuery();
            extractor.turnToKey(keyRow);
            inspect(extractor.key(), extractor.hash(), findings);
        });
    }

    /** Tracks {@link #greatestTime}, and saves it with the watermark. */
    protected final void rememberGreatestTime() {
        tracksGreatestTime = true;
        context.stage().remember(node, new ScalarState(() -> new long[] {watermark, greatestTime}, saved -> {
            watermark = saved[0];
            greatestTime = saved[1];
        }));
    }

    /** Fires the timers that the watermark has reached, from the one that it had before. */
    protected abstract void advance(long previousWatermark);

    /** A watermark below this needs no {@link #advance}. */
    protected long nextDue() {
        return Nanos.BEGINNING;
    }

    /** Called before {@link #inspect}, and may use the key extractor. */
    protected void beforeQuery() {}

    /** Shows what is kept for a key, as {@link StateInspector} says. The key extractor is on that key. */
    protected abstract void inspect(long key, long keyHash, StateInspector.Findings findings);

    @Override
    protected void watermarks(Timeline timeline, int from, int to) {
        long due = nextDue();
        long last = timeline.watermark(to - 1);
        if (last < due && last != Nanos.IDLE && !context.passesWatermarksOn()) {
            watermark = Math.max(watermark, last);
            return;
        }
        boolean passesOn = context.passesWatermarksOn();
        for (int i = from; i < to; i++) {
            if (!passesOn && watermark < due) {
                int first = i;
                // The last is always taken. Before it, those that are not due only raise the watermark.
                while (i < to - 1 && timeline.watermark(i) < due && timeline.watermark(i) != Nanos.IDLE) {
                    i++;
                }
                watermark = i == first ? watermark : Math.max(watermark, timeline.watermark(i - 1));
            }
            long given = timeline.watermark(i);
            order.begin(timeline.watermarkStep(i));
            if (given < due && watermark < due) {
                watermark = Math.max(watermark, given);
                context.passOn(given == Nanos.IDLE ? given : watermark);
            } else {
                watermark(given);
                due = nextDue();
            }
        }
    }

    @Override
    public final void watermark(long given) {
        long previous = watermark;
        watermark = Math.max(previous, given);
        order.nextStep();
        advance(previous);
        context.passOn(given == Nanos.IDLE ? given : watermark);
    }
}
