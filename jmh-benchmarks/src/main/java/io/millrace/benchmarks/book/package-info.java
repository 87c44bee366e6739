/** The order book beside one made of {@code TreeMap}s. */
@NullMarked
package io.millrace.benchmarks.book;

import org.jspecify.annotations.NullMarked;
