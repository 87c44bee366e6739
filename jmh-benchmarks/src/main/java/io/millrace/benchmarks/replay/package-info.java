/**
 * Sets the replay of a journal, on one worker and on two, beside the live run that wrote it.
 * {@code jmh-benchmarks/replay} runs it.
 */
@NullMarked
package io.millrace.benchmarks.replay;

import org.jspecify.annotations.NullMarked;
