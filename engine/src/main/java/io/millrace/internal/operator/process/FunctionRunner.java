package io.millrace.internal.operator.process;

import io.millrace.extension.KeyedFunction;
import io.millrace.extension.TimerClock;
import io.millrace.extension.TwoInputFunction;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Node;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Row;

/**
 * Calls one stage's function for rows and timers, and expires its state, on both the event clock and the processing clock.
 *
 * <p>A call sees state as of its own moment: a timer's is the time that it was due, however far the clock has jumped.
 * Expired state is therefore swept only after the timers of a jump have fired.
 */
final class FunctionRunner {
    private final Stage stage;
    private final Node node;
    private final ResultOrder order;

    private final KeyedFunction function;
    private final boolean inTimeOrder;
    private final FunctionCall call;
    private final FunctionTimers eventTimers;
    private final FunctionTimers processingTimers;
    private final NativeState[] states;
    private final CallContext callContext;

    /** The watermark that later operators have been given. */
    private long passedOn = Nanos.BEGINNING;

    FunctionRunner(OperatorContext context, ProcessOperation operation, KeyExtractor extractor) {
        this.stage = context.stage();
        this.node = context.node();
        this.order = context.order();

        function = operation.function().forWorker();
        inTimeOrder = operation.inTimeOrder();
        call = new FunctionCall(context, extractor);
        callContext = new CallContext(context, operation, call);
        eventTimers = callContext.eventTimers;
        processingTimers = callContext.processingTimers;
        states = callContext.states();
    }

    /** Called before the calls of a row or of a watermark. The two differ while the watermark is being moved. */
    void setWatermarks(long previous, long current) {
        passedOn = previous;
        callContext.watermark = current;
    }

    /** Calls the function for a row. The key extractor is positioned on that row. */
    void row(KeyExtractor extractor, long origin, Row row, boolean isRight) {
        long time = row.time();
        call.turnTo(extractor, origin);
        eventTimers.standAt(inTimeOrder ? time : passedOn);
        processingTimers.standAt(clock());
        try {
            begin(time, clock(), true);
            if (isRight) {
                ((TwoInputFunction) function).onRightRow(row, callContext);
            } else {
                function.onRow(row, callContext);
            }
            call.check();
        } catch (Throwable e) {
            throw OperatorFailure.in(node, extractor.describe(), e);
        } finally {
            call.end();
        }
    }

    /** Once the input has ended, timers that are due after the horizon can set no others, so that every chain ends. */
    void fireEventTimers(long upTo, long horizon) {
        long watermark = callContext.watermark;
        while (eventTimers.poll(upTo, watermark)) {
            long due = eventTimers.due();
            // Timers precede the rows of their time, whose origins are positive. No keyed operator on a worker can
            // follow a function, so this origin serves only to merge the results.
            order.firing(due, inTimeOrder ? Long.MIN_VALUE + call.origin() : call.origin());
            processingTimers.standAt(clock());
            fire(eventTimers, eventTimers.time(), clock(), watermark != Nanos.END || due <= horizon);
        }
    }

    /** Called after the rows and event timers that a watermark releases. */
    void settle() {
        long watermark = callContext.watermark;
        if (watermark == Nanos.END) {
            fireProcessingTimers(Nanos.END);
            sweep(TimerClock.PROCESSING, Nanos.END);
        }
        sweep(TimerClock.EVENT, watermark);
    }

    /** Called before each entry of the journal. */
    void followClock(long watermark) {
        setWatermarks(watermark, watermark);
        fireProcessingTimers(clock());
        sweep(TimerClock.PROCESSING, clock());
    }

    private void fireProcessingTimers(long upTo) {
        order.nextStep();
        while (processingTimers.poll(upTo, upTo)) {
            order.firing(processingTimers.due(), call.origin());
            eventTimers.standAt(passedOn);
            fire(processingTimers, processingTimers.setAt(), processingTimers.due(), upTo != Nanos.END);
        }
    }

    private void fire(FunctionTimers timers, long eventTime, long processingTime, boolean maySetTimers) {
        try {
            begin(beforeEnd(Math.max(eventTime, passedOn)), beforeEnd(processingTime), maySetTimers);
            function.onTimer(timers.time(), timers.clock, callContext);
            call.check();
        } catch (Throwable e) {
            throw OperatorFailure.in(node, " in a timer" + callContext.describeKey(), e);
        } finally {
            call.end();
        }
    }

    private void begin(long time, long processingTime, boolean maySetTimers) {
        call.begin(time, beforeEnd(Math.max(time, passedOn)), processingTime, maySetTimers);
        for (NativeState state : states) {
            state.beginCall();
        }
    }

    private void sweep(TimerClock clock, long now) {
        for (NativeState state : states) {
            if (state.clock == clock) {
                state.sweep(now);
            }
        }
    }

    void inspect(long key, StateInspector.Findings findings) {
        call.turnTo(key, 0);
        for (NativeState state : states) {
            state.inspect(findings);
        }
    }

    private long clock() {
        return beforeEnd(stage.clockNanos());
    }

    private static long beforeEnd(long time) {
        return Math.min(time, Nanos.END - 1);
    }
}
