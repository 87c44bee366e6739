package io.millrace.diagnostic;

import java.util.Optional;

/**
 * Tells whether something that a run depends on, such as a broker, is in trouble now. The engine asks whenever its metrics are read, and lists
 * the answer in {@code Metrics.diagnostics()}. Register one with {@code Engine.addHealthCheck}; a sink that implements this is asked without that.
 */
@FunctionalInterface
public interface HealthCheck {
    /**
     * Any thread may call it at any time, so it must not block or throw.
     *
     * @return what is wrong, or empty while all is well
     */
    Optional<Diagnostic> check();
}
