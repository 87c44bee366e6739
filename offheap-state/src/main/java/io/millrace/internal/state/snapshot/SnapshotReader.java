package io.millrace.internal.state.snapshot;

import static io.millrace.internal.state.snapshot.SnapshotFormat.BLOCK_BYTES;

import io.millrace.internal.state.memory.DirectBuffers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.agrona.BufferUtil;

/**
 * Reads one snapshot file, and verifies the checksum of every block before returning it. It copies blocks rather than map them, so a
 * file that shrinks or fails under it is an exception too. It holds the file open only within a call.
 */
final class SnapshotReader {
    private final SnapshotFile file;
    private final SnapshotDirectory directory;
    private final BitSet verifiedBlocks = new BitSet();

    /** Reads and checks the header and the directory. */
    SnapshotReader(SnapshotFile file) {
        this.file = file;
        try (FileChannel channel = FileChannel.open(file.path())) {
            directory = readDirectory(channel);
        } catch (IOException e) {
            throw SnapshotException.unreadable(path(), e);
        }
    }

    SnapshotFile file() {
        return file;
    }

    Path path() {
        return file.path();
    }

    List<Section> sections() {
        return directory.sections();
    }

    long bodyBytes() {
        return directory.bodyBytes();
    }

    /** Checks each block that has not been read yet. */
    void verifyRest() {
        try (Blocks blocks = new Blocks()) {
            int count = SnapshotFormat.blocks(bodyBytes());
            for (int block = verifiedBlocks.nextClearBit(0);
                    block < count;
                    block = verifiedBlocks.nextClearBit(block)) {
                blocks.read(block);
            }
        }
    }

    Blocks open() {
        return new Blocks();
    }

    /** The open file, with room for one block. */
    final class Blocks implements AutoCloseable {
        private final FileChannel channel;
        private final ByteBuffer buffer;

        private Blocks() {
            try {
                channel = FileChannel.open(path());
            } catch (IOException e) {
                throw SnapshotException.unreadable(path(), e);
            }
            buffer = DirectBuffers.allocate((int) Math.min(BLOCK_BYTES, bodyBytes()), "snapshot block");
        }

        /** Returns the address of a block, valid until the next call. */
        long read(int block) {
            long offset = (long) block * BLOCK_BYTES;
            int bytes = (int) Math.min(BLOCK_BYTES, bodyBytes() - offset);
            try {
                fill(channel, buffer.clear().limit(bytes), offset);
            } catch (IOException e) {
                throw SnapshotException.unreadable(path(), e);
            }
            if (SnapshotFormat.checksum(buffer) != directory.blockChecksums().get(block)) {
                throw new SnapshotException(
                        path(), "is damaged: bytes " + offset + " to " + (offset + bytes) + " fail their checksum");
            }
            verifiedBlocks.set(block);
            return BufferUtil.address(buffer);
        }

        @Override
        public void close() {
            DirectBuffers.free(buffer);
            try {
                channel.close();
            } catch (IOException e) {
                throw SnapshotException.unreadable(path(), e);
            }
        }
    }

    private SnapshotDirectory readDirectory(FileChannel channel) throws IOException {
        long bytes = channel.size();
        if (bytes != file.bytes()) {
            String fault = bytes < file.bytes() ? "is truncated" : "has grown";
            throw new SnapshotException(
                    path(), fault + ", or is another file: it has " + bytes + " bytes, not " + file.bytes());
        }
        SnapshotFormat.checkHeader(path(), read(channel, 0, SnapshotFormat.HEADER_BYTES));
        int length = read(channel, bytes - SnapshotFormat.TRAILER_BYTES, SnapshotFormat.TRAILER_BYTES)
                .getInt();
        if (length <= 0 || length > Math.min(SnapshotFormat.MAX_DIRECTORY_BYTES, bytes - SnapshotFormat.HEADER_BYTES)) {
            throw new SnapshotException(path(), "is damaged: it does not end with a directory");
        }
        ByteBuffer encoded = read(channel, bytes - length, length);
        if (SnapshotFormat.checksum(encoded) != file.checksum()) {
            throw new SnapshotException(path(), "is damaged, or is another file: its directory fails its checksum");
        }
        return SnapshotFormat.decodeDirectory(path(), encoded, bytes - length);
    }

    private ByteBuffer read(FileChannel channel, long offset, int bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        fill(channel, buffer, offset);
        return buffer;
    }

    private void fill(FileChannel channel, ByteBuffer buffer, long offset) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.read(buffer, offset + buffer.position()) < 0) {
                throw new SnapshotException(path(), "is truncated: it ends before byte " + (offset + buffer.limit()));
            }
        }
        buffer.flip();
    }
}
