package io.millrace.internal.operator.correction;

import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;

/** Gives each row once, when it can no longer change. Its watermark therefore trails the input's by the horizon. */
final class SettlingCorrector extends Corrector {
    SettlingCorrector(OperatorContext context, CorrectionOperation operation) {
        super(context, operation);
        context.stage().remember(context.node(), ScalarState.of(() -> watermark, saved -> watermark = saved));
    }

    @Override
    long word(long earlier, Kind kind) {
        return 0;
    }

    /** It waits like the others, so that all keep their order. */
    @Override
    void addedForGood(long row) {
        keep(row, order.origin());
    }

    @Override
    void replaced(long earlier, long row) {
        dropped.add(1);
    }

    @Override
    void cancelled(long earlier) {
        dropped.add(2);
    }

    @Override
    void settled(long slot) {
        order.firing(table.timerTime(slot), table.origin(slot));
        context.out().emit(slot + ROW, time(slot), Kind.RESULT);
    }

    @Override
    void passOn(long inputWatermark) {
        long trailing = Nanos.minus(inputWatermark, withinNanos);
        if (inputWatermark == Nanos.END) {
            context.passOn(Nanos.END);
        } else if (withinNanos != Long.MAX_VALUE && trailing != Nanos.BEGINNING) {
            context.passOn(trailing);
        }
    }
}
