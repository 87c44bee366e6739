/** Reads Parquet files a page at a time, and only the columns that are asked for. */
@NullMarked
package io.millrace.parquet.internal.read;

import org.jspecify.annotations.NullMarked;
