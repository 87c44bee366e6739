/**
 * The status page, Prometheus metrics and health check of an engine. Start with {@link io.millrace.monitoring.StatusServer}.
 */
@NullMarked
package io.millrace.monitoring;

import org.jspecify.annotations.NullMarked;
