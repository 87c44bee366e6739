/**
 * The queue that gives a table's timers in order. Start at {@link TimerQueue}.
 */
@NullMarked
package io.millrace.internal.state.timer;

import org.jspecify.annotations.NullMarked;
