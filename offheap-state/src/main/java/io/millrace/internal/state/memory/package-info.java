/**
 * Allocates native memory under a {@link MemoryBudget}, and reads and writes it by address. {@link MemoryCheck} adds
 * bounds checks for tests.
 */
@NullMarked
package io.millrace.internal.state.memory;

import org.jspecify.annotations.NullMarked;
