/** Journals the passing of time, and finds the lanes that are idle or have stalled. */
@NullMarked
package io.millrace.internal.clock;

import org.jspecify.annotations.NullMarked;
