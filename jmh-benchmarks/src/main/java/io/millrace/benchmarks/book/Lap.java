package io.millrace.benchmarks.book;

/** One contender's pass over a feed, from empty books. */
record Lap(long nanos, long checksum) {}
