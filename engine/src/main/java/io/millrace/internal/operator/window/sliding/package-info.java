/**
 * Sliding windows. Each row is added to one slice of time, and a window merges its slices. Start at {@link
 * SlidingWindows}.
 */
@NullMarked
package io.millrace.internal.operator.window.sliding;

import org.jspecify.annotations.NullMarked;
