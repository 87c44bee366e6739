/** Translates joins into join operators. */
@NullMarked
package io.millrace.sql.internal.plan.join;

import org.jspecify.annotations.NullMarked;
