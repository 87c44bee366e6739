/** The journal of an earlier run as an input. */
@NullMarked
package io.millrace.connectors.internal.journal;

import org.jspecify.annotations.NullMarked;
