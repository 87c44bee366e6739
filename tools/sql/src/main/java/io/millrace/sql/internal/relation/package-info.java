/** What the translations of all plan steps share: the rows of a step, and the state of planning one query. */
@NullMarked
package io.millrace.sql.internal.relation;

import org.jspecify.annotations.NullMarked;
