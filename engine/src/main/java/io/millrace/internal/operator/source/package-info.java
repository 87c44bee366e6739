/**
 * The operator that starts a flow: it passes on a source's rows, and derives watermarks from their times.
 */
@NullMarked
package io.millrace.internal.operator.source;

import org.jspecify.annotations.NullMarked;
