/** What a {@link io.millrace.connectors.RowOutput} takes and throws, and the interfaces by which a program adds an output format or a transport. */
@NullMarked
package io.millrace.connectors.output;

import org.jspecify.annotations.NullMarked;
