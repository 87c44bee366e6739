/** Evaluates compiled expressions over batches: their nodes, selections of rows, and the loops over vectors. */
@NullMarked
package io.millrace.sql.internal.expression.eval;

import org.jspecify.annotations.NullMarked;
