/** Writes Parquet, with bytes that follow from the rows alone. */
@NullMarked
package io.millrace.parquet.internal.write;

import org.jspecify.annotations.NullMarked;
