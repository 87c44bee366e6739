package io.millrace.monitoring;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How far a job has come, and what has stopped it if it has failed. */
record Health(Phase phase, @Nullable String failure) {
    enum Phase {
        STARTING,
        RUNNING,
        STOPPING,
        STOPPED,
        FINISHED,
        FAILED;

        boolean isHealthy() {
            return this == RUNNING || this == STOPPING;
        }

        boolean hasEnded() {
            return this == STOPPED || this == FINISHED || this == FAILED;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
