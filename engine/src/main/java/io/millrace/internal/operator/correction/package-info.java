/** Rows that replace or withdraw earlier ones: the operator that finds those by id, and the windows that take such changes. */
@NullMarked
package io.millrace.internal.operator.correction;

import org.jspecify.annotations.NullMarked;
