package io.millrace.internal.state.rocksdb;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Checkpoint;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;

/**
 * An open database whose memtables, blocks, indexes and filters are all charged to one cache. It keeps no log of
 * writes, since the journal is that. Any thread may call it.
 */
final class RocksDatabase implements AutoCloseable {
    private static final long MOST_MEMTABLE_BYTES = 128 << 20;
    private static final int MEMTABLES = 2;
    private static final int FILTER_BITS_PER_KEY = 10;
    private static final int CACHE_SHARD_BITS = 2;

    private final Path path;
    private final LRUCache cache;
    private final WriteBufferManager memtables;
    private final BloomFilter filter = new BloomFilter(FILTER_BITS_PER_KEY);
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final Options options;
    private final RocksDB db;

    RocksDatabase(Path path, long memoryBytes) {
        this.path = path;
        long memtableBytes = Math.min(MOST_MEMTABLE_BYTES, memoryBytes / 6);
        cache = new LRUCache(memoryBytes, CACHE_SHARD_BITS, false, 0.6);
        memtables = new WriteBufferManager(memoryBytes / 2, cache);
        options = new Options()
                .setCreateIfMissing(true)
                .setWriteBufferManager(memtables)
                .setWriteBufferSize(memtableBytes)
                .setMaxWriteBufferNumber(MEMTABLES)
                .setMemtablePrefixBloomSizeRatio(0.02)
                .setMemtableWholeKeyFiltering(true)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setAvoidFlushDuringShutdown(true)
                .setAllowFAllocate(false)
                .setMaxFileOpeningThreads(1)
                .setTableCacheNumshardbits(CACHE_SHARD_BITS)
                .setMaxManifestFileSize(1 << 20)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0)
                .setInfoLogLevel(InfoLogLevel.ERROR_LEVEL)
                .setTableFormatConfig(tableFormat());
        try {
            db = RocksDB.open(options, path.toString());
        } catch (RocksDBException e) {
            closeOptions();
            throw TierException.in(path, e);
        }
    }

    /** Indexes and filters are cut into blocks, so that those of any amount of state can share the cache. */
    private BlockBasedTableConfig tableFormat() {
        return new BlockBasedTableConfig()
                .setBlockCache(cache)
                .setFilterPolicy(filter)
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true)
                .setPinTopLevelIndexAndFilter(true);
    }

    RocksSession session(int keyBytes) {
        return new RocksSession(path, db, unlogged, keyBytes);
    }

    /** The summaries of its tables, by name. Their keys come before all others. */
    Map<String, TableSummary> summaries() {
        Map<String, TableSummary> summaries = new HashMap<>();
        try (RocksIterator keys = db.newIterator()) {
            String table;
            for (keys.seekToFirst();
                    keys.isValid() && (table = TableSummary.tableOf(keys.key())) != null;
                    keys.next()) {
                summaries.put(table, TableSummary.decode(table, keys.value()));
            }
            keys.status();
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
        return summaries;
    }

    void put(byte[] key, byte[] value) {
        try {
            db.put(unlogged, key, value);
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
    }

    /** Deletes the keys whose first four bytes are from one number up to another. */
    void deletePrefixes(int from, int to) {
        try {
            db.deleteRange(unlogged, prefix(from), prefix(to));
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
    }

    /** Copies the records whose keys begin with one number into another database, where they begin with another. */
    void copyPrefix(int number, RocksDatabase target, int targetNumber) {
        try (RocksIterator records = db.newIterator()) {
            for (records.seek(prefix(number)); records.isValid(); records.next()) {
                ByteBuffer key = ByteBuffer.wrap(records.key());
                if (key.getInt(0) != number) {
                    break;
                }
                target.put(key.putInt(0, targetNumber).array(), records.value());
            }
            records.status();
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
    }

    private static byte[] prefix(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }

    /** Flushes the memtables, and links all files into a new directory. */
    void checkpoint(Path directory) {
        try (Checkpoint checkpoint = Checkpoint.create(db)) {
            checkpoint.createCheckpoint(directory.toString());
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
    }

    /** What the memtables and cached blocks take. */
    long usedBytes() {
        return cache.getUsage();
    }

    @Override
    public void close() {
        db.close();
        closeOptions();
    }

    private void closeOptions() {
        options.close();
        unlogged.close();
        filter.close();
        memtables.close();
        cache.close();
    }
}
