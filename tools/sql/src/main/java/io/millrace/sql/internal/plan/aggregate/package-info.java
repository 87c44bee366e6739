/** Translates GROUP BY and DISTINCT into window and running aggregations. */
@NullMarked
package io.millrace.sql.internal.plan.aggregate;

import org.jspecify.annotations.NullMarked;
