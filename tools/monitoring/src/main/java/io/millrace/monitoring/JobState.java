package io.millrace.monitoring;

import java.util.Locale;

/** How far a job has come. {@code /health} and {@code /metrics} give these names, so none may change. */
enum JobState {
    STANDBY,
    STARTING,
    RUNNING,
    STOPPING,
    STOPPED,
    FINISHED,
    FAILED;

    boolean isHealthy() {
        return this == STANDBY || this == RUNNING || this == STOPPING;
    }

    boolean hasEnded() {
        return this == STOPPED || this == FINISHED || this == FAILED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
