/** Records of text cells, which every input gives whatever its format, and ways to look at a cell without allocating. */
@NullMarked
package io.millrace.connectors.internal.records;

import org.jspecify.annotations.NullMarked;
