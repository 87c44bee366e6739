/** Plans MATCH_RECOGNIZE as a pattern of the engine, whose conditions and results are compiled expressions. */
@NullMarked
package io.millrace.sql.internal.plan.match;

import org.jspecify.annotations.NullMarked;
