/** The calendar, a zone's wall clock, and times as SQL writes them. Nothing here allocates for a row. */
@NullMarked
package io.millrace.sql.internal.expression.time;

import org.jspecify.annotations.NullMarked;
