/** The buffer over a stream that the readers of CSV and JSON cut their records out of. */
@NullMarked
package io.millrace.connectors.internal.window;

import org.jspecify.annotations.NullMarked;
