package io.millrace.internal.state.snapshot;

import static io.millrace.internal.state.snapshot.SnapshotFormat.BLOCK_BYTES;

import io.millrace.internal.state.memory.DirectBuffers;
import io.millrace.internal.state.memory.MemoryCheck;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;
import org.agrona.BufferUtil;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Appends words to a file through one mapped region at a time, and checksums each block as it fills.
 *
 * <p>A store to a mapped page that the disk has no room for is a signal, not an exception. So a block is first filled
 * with zeroes through the channel, which reports a full disk properly and allocates the pages in bulk.
 */
final class MappedOutput extends WordOutput implements AutoCloseable {
    /** Regions double up to this size, so that a small snapshot asks for little space and a large one is mapped seldom. */
    private static final int MAX_REGION_BLOCKS = 64;

    private static final ByteBuffer ZEROES = ByteBuffer.allocateDirect(BLOCK_BYTES);

    private final FileChannel channel;
    private final SnapshotWriter.Space space;
    private final IntArrayList blockChecksums = new IntArrayList();
    private final CRC32C crc = new CRC32C();
    private final ByteBuffer zeroes = ZEROES.duplicate();
    private @Nullable MappedByteBuffer region;
    private long regionOffset;
    private long regionAddress;

    MappedOutput(FileChannel channel, SnapshotWriter.Space space) {
        this.channel = channel;
        this.space = space;
    }

    long position() {
        return regionOffset + (cursor - regionAddress);
    }

    /** Ends the mapped part of the file, and returns the checksum of each of its blocks. */
    int[] endBlocks() {
        checksumBlock();
        unmap();
        return blockChecksums.toIntArray();
    }

    /** Writes what follows the blocks, and cuts the file there. */
    void endFile(ByteBuffer tail) throws IOException {
        long end = position() + tail.remaining();
        space.require(tail.remaining());
        write(tail, position());
        channel.truncate(end);
    }

    @Override
    public void close() throws IOException {
        unmap();
        channel.close();
    }

    @Override
    void nextBlock() throws IOException {
        checksumBlock();
        if (region == null || cursor == regionAddress + region.capacity()) {
            mapNextRegion();
        }
        write(zeroes.clear(), position());
        blockEnd = cursor + BLOCK_BYTES;
    }

    private void checksumBlock() {
        if (region != null) {
            long start = blockEnd - BLOCK_BYTES;
            crc.reset();
            crc.update(region.limit((int) (cursor - regionAddress)).position((int) (start - regionAddress)));
            blockChecksums.addInt((int) crc.getValue());
        }
    }

    private void mapNextRegion() throws IOException {
        unmap();
        int blocks = Math.max(1, Math.min(blockChecksums.size(), MAX_REGION_BLOCKS));
        long bytes = (long) blocks * BLOCK_BYTES;
        space.require(bytes);

        region = channel.map(FileChannel.MapMode.READ_WRITE, regionOffset, bytes);
        regionAddress = BufferUtil.address(region);
        MemoryCheck.allocated(regionAddress, bytes, "snapshot mapping");
        cursor = regionAddress;
    }

    private void write(ByteBuffer bytes, long offset) throws IOException {
        for (long at = offset; bytes.hasRemaining(); ) {
            at += channel.write(bytes, at);
        }
    }

    private void unmap() {
        if (region != null) {
            regionOffset = position();
            regionAddress = 0;
            cursor = 0;
            blockEnd = 0;
            DirectBuffers.free(region);
            region = null;
        }
    }
}
