package io.millrace.internal.state.snapshot;

import static io.millrace.internal.state.snapshot.SnapshotFormat.BLOCK_BYTES;

import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.table.KeyHash;

/**
 * Walks the records of a layer that are not superseded, in batches, so that a caller can overlap their cache misses.
 * A batch is valid until the next. Records are read where they lie in a block; one that crosses blocks is put together
 * in a buffer, and makes a batch of its own.
 */
final class RecordCursor implements AutoCloseable {
    private static final int BATCH_RECORDS = 64;

    private final Layer layer;
    private final SnapshotFormat format;
    private final SnapshotReader.Blocks blocks;
    private final NativeBuffer joined;
    private final long[] records = new long[BATCH_RECORDS];
    private final long[] keyHashes = new long[BATCH_RECORDS];
    private final long end;
    private long position;
    private long address;
    private long blockBytesLeft;
    private int size;

    RecordCursor(Layer layer, MemoryAccount scratch) {
        this.layer = layer;
        format = new SnapshotFormat(layer.section().shape());
        position = layer.section().offset();
        end = position + layer.section().bytes();
        blocks = layer.reader().open();
        joined = new NativeBuffer(scratch, 0);
    }

    /** Moves to the next batch, which may be empty, or returns false at the end. */
    boolean next() {
        size = 0;
        if (position == end) {
            return false;
        }
        if (blockBytesLeft == 0) {
            readBlock();
        }
        if (nextLength() > blockBytesLeft) {
            add(join(nextLength()));
            return true;
        }
        while (size < BATCH_RECORDS && position < end && blockBytesLeft > 0) {
            long length = nextLength();
            if (length > blockBytesLeft) {
                break;
            }
            add(address);
            skip(length);
        }
        return true;
    }

    int size() {
        return size;
    }

    long record(int index) {
        return records[index];
    }

    long keyHash(int index) {
        return keyHashes[index];
    }

    @Override
    public void close() {
        joined.close();
        blocks.close();
    }

    private long nextLength() {
        long length = SnapshotFormat.length(address);
        if (length <= 0 || length > end - position) {
            throw malformed();
        }
        return length;
    }

    private void add(long record) {
        if (!format.isWellFormed(record)) {
            throw malformed();
        }
        long keyHash = format.keyHash(record);
        if (layer.groups().get(KeyHash.group(keyHash))) {
            records[size] = record;
            keyHashes[size++] = keyHash;
        }
    }

    private long join(long length) {
        long record = joined.ensure(length);
        for (long done = 0; done < length; ) {
            if (blockBytesLeft == 0) {
                readBlock();
            }
            long step = Math.min(length - done, blockBytesLeft);
            Memory.copy(address, record + done, step);
            skip(step);
            done += step;
        }
        return record;
    }

    private void readBlock() {
        long offsetInBlock = position % BLOCK_BYTES;
        address = blocks.read((int) (position / BLOCK_BYTES)) + offsetInBlock;
        blockBytesLeft = BLOCK_BYTES - offsetInBlock;
    }

    private void skip(long bytes) {
        position += bytes;
        address += bytes;
        blockBytesLeft -= bytes;
    }

    private SnapshotException malformed() {
        return new SnapshotException(
                layer.reader().path(), "is damaged: a record near byte " + position + " is malformed");
    }
}
