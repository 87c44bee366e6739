/** Chronicle queues as inputs and outputs: what reading and writing share. */
@NullMarked
package io.millrace.connectors.internal.chronicle;

import org.jspecify.annotations.NullMarked;
