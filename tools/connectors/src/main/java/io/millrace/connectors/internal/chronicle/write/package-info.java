/** Appends results to a Chronicle queue, exactly once. */
@NullMarked
package io.millrace.connectors.internal.chronicle.write;

import org.jspecify.annotations.NullMarked;
