/** Compiles each of SQL's operators and functions into nodes that can be evaluated. */
@NullMarked
package io.millrace.sql.internal.expression.function;

import org.jspecify.annotations.NullMarked;
