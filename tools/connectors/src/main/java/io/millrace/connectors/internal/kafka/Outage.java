package io.millrace.connectors.internal.kafka;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Decides whether to wait for brokers that do not answer, and says when such a wait begins and ends. One thread at a time uses it. */
public final class Outage {
    /** Some faults come back at once, and are not to be asked for in a tight loop. */
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final KafkaTopic topic;
    private final BooleanSupplier waits;
    private boolean isOn;

    public Outage(KafkaTopic topic, BooleanSupplier waits) {
        this.topic = topic;
        this.waits = waits;
    }

    /** Returns if the caller is to try again, and else throws the fault. */
    public void sitOut(NoAnswerException fault) throws NoAnswerException {
        if (!waits.getAsBoolean() || Thread.currentThread().isInterrupted()) {
            throw fault;
        }
        if (!isOn) {
            isOn = true;
            topic.report(
                    Diagnostic.Kind.OUTAGE,
                    "No broker answers for " + topic + ". The run waits, and goes on when one does.");
        }
        LockSupport.parkNanos(PAUSE_NANOS);
    }

    /** The brokers have answered. */
    public void end() {
        if (isOn) {
            isOn = false;
            topic.diagnostics()
                    .accept(new Diagnostic(
                            Diagnostic.Kind.OUTAGE,
                            topic.toString(),
                            Map.of("ended", 1L),
                            Message.of("The brokers of {} answer again, and the run goes on.", topic)));
        }
    }
}
