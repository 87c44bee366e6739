/** Copies the cells of a record into a typed row. This is the hot path of reading, and allocates only for a reject. */
@NullMarked
package io.millrace.connectors.internal.copy;

import org.jspecify.annotations.NullMarked;
