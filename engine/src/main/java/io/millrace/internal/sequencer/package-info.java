/** Puts all input in one order, journals it, and publishes it to the threads. */
@NullMarked
package io.millrace.internal.sequencer;

import org.jspecify.annotations.NullMarked;
