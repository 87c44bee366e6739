package io.millrace.internal.state.rocksdb;

import io.millrace.internal.state.memory.DirectBuffers;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.agrona.BufferUtil;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Reads and writes RocksDB for one table, through native buffers that it reuses. Each call takes the key last put in {@link #key}.
 * Writes show only after {@link #commit}. One thread uses it.
 */
final class RocksSession implements AutoCloseable {
    private static final int BATCH_BYTES = 64 << 10;
    private static final int FIRST_VALUE_BYTES = 256;

    private final Path path;
    private final RocksDB db;
    private final WriteOptions writing;
    private final ReadOptions reading = new ReadOptions();
    private final WriteBatch batch = new WriteBatch();
    private final ByteBuffer key;
    private final ByteBuffer scannedKey;
    private ByteBuffer value = DirectBuffers.allocate(FIRST_VALUE_BYTES, "RocksDB buffer");
    private long batchedBytes;

    /** Is given the address of each key, and returns whether to go on. */
    interface Visitor {
        boolean visit(long key);
    }

    RocksSession(Path path, RocksDB db, WriteOptions writing, int mostKeyBytes) {
        this.path = path;
        this.db = db;
        this.writing = writing;
        key = DirectBuffers.allocate(mostKeyBytes, "RocksDB buffer");
        scannedKey = DirectBuffers.allocate(mostKeyBytes, "RocksDB buffer");
    }

    /** Returns the address at which to put a key of this length. */
    long key(int bytes) {
        key.clear().limit(bytes);
        return BufferUtil.address(key);
    }

    /** Returns the address at which to put a value of this length. */
    long value(int bytes) {
        if (bytes > value.capacity()) {
            ByteBuffer larger =
                    DirectBuffers.allocate((int) Math.min(Integer.MAX_VALUE, bytes + bytes / 4L), "RocksDB buffer");
            DirectBuffers.free(value);
            value = larger;
        }
        value.clear().limit(bytes);
        return BufferUtil.address(value);
    }

    /** Returns the address of the key's value, valid until the next call, or 0 if it has none. */
    long get() {
        try {
            int bytes = db.get(reading, key, value.clear());
            if (bytes > value.capacity()) {
                value(bytes);
                db.get(reading, key.rewind(), value);
            }
            return bytes == RocksDB.NOT_FOUND ? 0 : BufferUtil.address(value);
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
    }

    void put() {
        try {
            batch.put(key, value);
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
        batched((long) key.limit() + value.limit());
    }

    void delete() {
        try {
            batch.delete(key);
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
        batched(key.limit());
    }

    private void batched(long bytes) {
        batchedBytes += bytes;
        if (batchedBytes >= BATCH_BYTES) {
            commit();
        }
    }

    void commit() {
        if (batchedBytes == 0) {
            return;
        }
        try {
            db.write(writing, batch);
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
        batch.clear();
        batchedBytes = 0;
    }

    /** Visits the keys from this one to just before another, and returns whether it saw them all. The visitor may read. */
    boolean scan(byte[] end, Visitor visitor) {
        try (Slice bound = new Slice(end);
                ReadOptions bounded = new ReadOptions().setIterateUpperBound(bound);
                RocksIterator keys = db.newIterator(bounded)) {
            for (keys.seek(key); keys.isValid(); keys.next()) {
                keys.key(scannedKey.clear());
                if (!visitor.visit(BufferUtil.address(scannedKey))) {
                    return false;
                }
            }
            keys.status();
            return true;
        } catch (RocksDBException e) {
            throw TierException.in(path, e);
        }
    }

    @Override
    public void close() {
        batch.close();
        reading.close();
        DirectBuffers.free(key);
        DirectBuffers.free(scannedKey);
        DirectBuffers.free(value);
    }
}
