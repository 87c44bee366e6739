/** Reads the documents of a Chronicle queue as records. */
@NullMarked
package io.millrace.connectors.internal.chronicle.read;

import org.jspecify.annotations.NullMarked;
