/** What {@code RowInput} is told and tells: roles, conditions, progress and failures, and the interface for connectors. */
@NullMarked
package io.millrace.connectors.input;

import org.jspecify.annotations.NullMarked;
