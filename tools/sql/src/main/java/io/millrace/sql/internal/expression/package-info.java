/**
 * Compiles Calcite's row expressions into trees of nodes that evaluate a vector at a time, and allocate nothing for a
 * batch. Each node is evaluated under a selection of rows, which AND, OR, CASE and nulls narrow. So an operand is computed
 * for just the rows that reach it, and {@code n <> 0 AND 1 / n > 0} never divides by zero. A single row is a batch of one.
 *
 * <p>The types of the engine's columns decide every result; the types that Calcite derives serve validation.
 */
@NullMarked
package io.millrace.sql.internal.expression;

import org.jspecify.annotations.NullMarked;
