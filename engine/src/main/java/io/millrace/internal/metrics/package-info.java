/** What any thread can read of a run, without waiting for it. */
@NullMarked
package io.millrace.internal.metrics;

import org.jspecify.annotations.NullMarked;
