package io.millrace.connectors.internal.kafka;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.HealthCheck;
import io.millrace.diagnostic.Message;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides whether to wait for brokers that do not answer, and reports when such a wait begins and ends. One thread at a time uses it, and any may check it. */
public final class Outage implements HealthCheck {
    /** Some faults come back at once, and are not to be asked for in a tight loop. */
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final KafkaTopic topic;
    private final BooleanSupplier waits;
    private volatile @Nullable Diagnostic ongoing;

    public Outage(KafkaTopic topic, BooleanSupplier waits) {
        this.topic = topic;
        this.waits = waits;
    }

    /** Pauses briefly if the caller is to try again, and otherwise throws the failure. */
    public void sitOut(NoAnswerException fault) throws NoAnswerException {
        if (!waits.getAsBoolean() || Thread.currentThread().isInterrupted()) {
            throw fault;
        }
        if (ongoing == null) {
            Diagnostic begun = Diagnostic.of(
                    Diagnostic.Kind.OUTAGE,
                    topic.toString(),
                    Message.of("No broker answers for {}. The run waits, and goes on when one does.", topic));
            ongoing = begun;
            topic.diagnostics().accept(begun);
        }
        LockSupport.parkNanos(PAUSE_NANOS);
    }

    /** The brokers have answered. */
    public void end() {
        if (ongoing != null) {
            ongoing = null;
            topic.report(Diagnostic.Kind.NOTE, "The brokers of " + topic + " answer again, and the run goes on.");
        }
    }

    @Override
    public Optional<Diagnostic> check() {
        return Optional.ofNullable(ongoing);
    }
}
