package io.millrace.internal.metrics;

import io.millrace.diagnostic.HealthCheck;
import java.time.Duration;

/** How a run's backup is doing. Any thread may read it. */
public interface BackupGauge extends HealthCheck {
    String address();

    Duration age();

    long bytes();

    long uploadedBytes();

    long failures();
}
