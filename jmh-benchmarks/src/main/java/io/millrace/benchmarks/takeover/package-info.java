/** The time from the kill of a job to its next result, with a standby and with a restart. */
@NullMarked
package io.millrace.benchmarks.takeover;

import org.jspecify.annotations.NullMarked;
