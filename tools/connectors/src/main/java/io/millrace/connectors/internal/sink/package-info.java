/** What all sinks share, the sinks that cannot be read back, and the checks of output names. */
@NullMarked
package io.millrace.connectors.internal.sink;

import org.jspecify.annotations.NullMarked;
