package io.millrace.internal.state.rocksdb;

/** The most bytes and slots that one table's cache may hold before it is evicted. */
record CacheLimits(long bytes, long slots) {}
