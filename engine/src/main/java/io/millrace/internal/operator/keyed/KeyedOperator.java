package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.plan.Node;
import io.millrace.internal.time.Nanos;
import java.util.List;

/** A keyed operator of one input. It hands on each watermark after firing the timers that this reaches. */
public abstract class KeyedOperator extends KeyedPort {
    protected final Node node;

    @SuppressWarnings("this-escape") // The stage calls back only once all its operators are built.
    protected KeyedOperator(OperatorContext site, List<String> key) {
        super(site, new KeyExtractor(site, key));
        node = site.node();
        site.stage().remember(node, ScalarState.of(() -> watermark, saved -> watermark = saved));
        site.stage().showWatermark(node, () -> watermark);
        site.stage().answer(node, (keyRow, findings) -> {
            beforeQuery();
            keyer.turnToKey(keyRow);
            inspect(keyer.key(), keyer.hash(), findings);
        });
    }

    /** Fires the timers that the watermark has reached, from the one that it had before. */
    protected abstract void advance(long previousWatermark);

    /** A watermark below this needs no {@link #advance}. */
    protected long nextDue() {
        return Nanos.BEGINNING;
    }

    /** Comes before {@link #inspect}, and may use the keyer. */
    protected void beforeQuery() {}

    /** Shows what is kept for a key, as {@link StateInspector} says. The keyer has that key in hand. */
    protected abstract void inspect(long key, long keyHash, StateInspector.Findings findings);

    @Override
    protected void watermarks(Timeline timeline, int from, int to) {
        long due = nextDue();
        long last = timeline.watermark(to - 1);
        if (last < due && last != Nanos.IDLE && !site.passesWatermarksOn()) {
            watermark = Math.max(watermark, last);
            return;
        }
        boolean passesOn = site.passesWatermarksOn();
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
                site.passOn(given == Nanos.IDLE ? given : watermark);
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
        site.passOn(given == Nanos.IDLE ? given : watermark);
    }
}
