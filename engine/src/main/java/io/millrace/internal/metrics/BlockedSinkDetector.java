package io.millrace.internal.metrics;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.HealthCheck;
import io.millrace.diagnostic.Message;
import io.millrace.internal.operator.sink.SinkOperator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Finds a call of a sink that does not return. The sink's thread reads no clock for it: a call is timed from the first check that sees it. */
final class BlockedSinkDetector implements HealthCheck {
    private static final long BLOCKED_SECONDS = 3;

    private final SinkOperator<?> sink;
    private long seenCall;
    private long seenAtNanos;

    BlockedSinkDetector(SinkOperator<?> sink) {
        this.sink = sink;
    }

    @Override
    public synchronized Optional<Diagnostic> check() {
        long call = sink.callInProgress();
        if (call == 0 || call != seenCall) {
            seenCall = call;
            seenAtNanos = System.nanoTime();
            return Optional.empty();
        }
        long nanos = System.nanoTime() - seenAtNanos;
        long seconds = TimeUnit.NANOSECONDS.toSeconds(nanos);
        if (seconds < BLOCKED_SECONDS) {
            return Optional.empty();
        }
        Message message = Message.of(
                "The output '{}' has been blocked for {}s, and the whole job waits for it. Check that whatever it writes to is running and reading.",
                sink.name(),
                seconds);
        return Optional.of(
                new Diagnostic(Diagnostic.Kind.OUTPUT_BLOCKED, sink.name(), Map.of("blockedNanos", nanos), message));
    }
}
