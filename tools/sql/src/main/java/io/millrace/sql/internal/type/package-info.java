/** The engine's types as Calcite sees them, and the rules and functions that Calcite is given for them. */
@NullMarked
package io.millrace.sql.internal.type;

import org.jspecify.annotations.NullMarked;
