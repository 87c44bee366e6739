/** Translates OVER into rolling columns, and a limit on ROW_NUMBER into a ranking. */
@NullMarked
package io.millrace.sql.internal.plan.over;

import org.jspecify.annotations.NullMarked;
