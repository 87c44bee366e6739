package io.millrace.internal.dispatch;

import io.millrace.internal.parameter.ParameterValues;
import io.millrace.internal.stage.RingEvent;
import io.millrace.internal.state.memory.MemoryAccount;

/** Runs the stages on the thread that publishes. */
public final class InlineDispatcher implements Dispatcher {
    private final RingEvent event;
    private final Stages stages;
    private final FailureLatch failure;
    private long next;

    public InlineDispatcher(Stages stages, MemoryAccount account, FailureLatch failure) {
        this.stages = stages;
        this.failure = failure;
        this.event = new RingEvent(account);
    }

    @Override
    public RingEvent tryClaim() {
        return event;
    }

    @Override
    public long take() {
        return next++;
    }

    @Override
    public void release(long position) {
        // The thread is borrowed, and may be that of another engine.
        ParameterValues outer = event.parameters().enter();
        try {
            stages.runJoined(event);
        } catch (Throwable e) {
            failure.record(e, event.sequence());
        } finally {
            event.parameters().leave(outer);
        }
    }

    @Override
    public void caughtUp() {
        try {
            if (!failure.isSet()) {
                stages.caughtUpJoined();
            }
        } catch (Throwable e) {
            failure.record(e, event.sequence());
        }
    }

    @Override
    public void resumeSlices() {
        try {
            if (!failure.isSet()) {
                stages.contexts().forEach(stage -> stage.slicer().takeTurn());
            }
        } catch (Throwable e) {
            failure.record(e, event.sequence());
        }
    }

    @Override
    public void close() {
        event.close();
    }
}
