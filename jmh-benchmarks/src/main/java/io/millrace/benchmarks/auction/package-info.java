/** The queries of an auction house, which run as the same text in Millrace and in Flink SQL. */
@NullMarked
package io.millrace.benchmarks.auction;

import org.jspecify.annotations.NullMarked;
