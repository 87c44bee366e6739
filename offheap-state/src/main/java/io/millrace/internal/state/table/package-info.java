/**
 * Hash tables of fixed-width slots in native memory. Operators see them only as a {@link SlotTable}.
 */
@NullMarked
package io.millrace.internal.state.table;

import org.jspecify.annotations.NullMarked;
