/**
 * The optional backend for state that is larger than memory: tables in RocksDB, behind a write-back cache. Start at
 * {@link RocksTier}.
 */
@NullMarked
package io.millrace.internal.state.rocksdb;

import org.jspecify.annotations.NullMarked;
