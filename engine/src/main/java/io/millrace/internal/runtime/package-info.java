/** One run of a plan: it starts the sequencer, the threads, recovery and the clock in order, and stops them. */
@NullMarked
package io.millrace.internal.runtime;

import org.jspecify.annotations.NullMarked;
