package io.millrace.internal.state.rocksdb;

/** What one table's cache may hold before it is emptied. */
record CacheLimits(long bytes, long slots) {}
