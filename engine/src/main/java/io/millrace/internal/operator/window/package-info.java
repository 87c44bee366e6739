/**
 * Aggregates rows in windows. {@link WindowOperation} chooses the operator. Tumbling, sliding and session windows have
 * packages of their own.
 */
@NullMarked
package io.millrace.internal.operator.window;

import org.jspecify.annotations.NullMarked;
