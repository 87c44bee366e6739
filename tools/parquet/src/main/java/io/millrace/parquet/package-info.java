/** Parquet files as inputs and outputs. With this module on the class path, a path that ends in {@code .parquet} is one. */
@NullMarked
package io.millrace.parquet;

import org.jspecify.annotations.NullMarked;
