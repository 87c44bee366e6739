/** Opens CSV or JSON from bytes or from single lines: unpacks it, and tells which of the two it is. */
@NullMarked
package io.millrace.connectors.internal.text;

import org.jspecify.annotations.NullMarked;
