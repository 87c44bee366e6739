/** Results as lines of text: what all text formats share, and the table for terminals. */
@NullMarked
package io.millrace.connectors.internal.output;

import org.jspecify.annotations.NullMarked;
