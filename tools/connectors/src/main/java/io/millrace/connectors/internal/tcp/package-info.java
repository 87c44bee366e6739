/** Reads the lines that several senders write to one port, with a lane for each sender. */
@NullMarked
package io.millrace.connectors.internal.tcp;

import org.jspecify.annotations.NullMarked;
