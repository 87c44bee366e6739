/** Reads bounded inputs many records at a time: text in chunks that are parsed on all cores, and typed batches a column at a time. */
@NullMarked
package io.millrace.connectors.internal.block;

import org.jspecify.annotations.NullMarked;
