package io.millrace.internal.state.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.SlotHeader;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The layout of a snapshot file. Numbers are little-endian. An instance reads and writes the records of one shape.
 *
 * <pre>
 * file:       | header | records of section 0 | records of section 1 | ... | directory |
 * header:     | magic (8) | version (4) | version of KeyHash (4) |
 *
 * slot:       | length, flags (8) | namespace (8) | key | origin (8) | timer's time (8) | value | blobs |
 * tombstone:  | length, flags (8) | namespace (8) | key |
 *
 * directory:  | sections (4) | section ... | CRC32C of each block (4) ... | length of the directory (4) |
 * section:    | offset (8) | bytes (8) | live bytes (8) | groups (128) | whole groups (128) | key bytes (4) |
 *             | value bytes (4) | blobs (4) | offset of each (4) ... | name's length (4) | name, in UTF-8 |
 * </pre>
 *
 * <p>A record is whole words long, which leaves the low bits of its length for the flags. In a value, a blob's length
 * stands in the place of its handle; the blobs follow, each padded with zeroes to a word. Where a section names a key
 * and namespace twice, the first record counts.
 *
 * <p>All before the directory is the <em>body</em>, checksummed in blocks of {@link #BLOCK_BYTES}. The checksum of the
 * directory is kept outside the file, in {@link SnapshotFile}, and so vouches for every byte and for the file's identity.
 */
final class SnapshotFormat {
    static final int VERSION = 1;
    static final int HEADER_BYTES = 16;
    static final int TRAILER_BYTES = 4;

    /** Small enough that a block is still in the cache when it has been checksummed. */
    static final int BLOCK_BYTES = 256 << 10;

    /** Enough for terabytes, and a bound on what a damaged length can make a reader allocate. */
    static final int MAX_DIRECTORY_BYTES = 32 << 20;

    /** "MILLSNAP". */
    private static final long MAGIC = 0x50414E534C4C494DL;

    private static final int VERSION_OFFSET = 8;
    private static final int HASH_VERSION_OFFSET = 12;

    private static final int NAMESPACE_OFFSET = 8;
    private static final int KEY_OFFSET = 16;
    private static final long TOMBSTONE = 1;
    private static final long TIMER_SET = 2;
    private static final long LENGTH_MASK = -Long.BYTES;

    private static final int GROUP_SET_BYTES = KeyHash.GROUPS / Byte.SIZE;
    private static final int SECTION_FIXED_BYTES = 3 * Long.BYTES + 2 * GROUP_SET_BYTES + 4 * Integer.BYTES;

    private final int keyBytes;
    private final int valueBytes;
    private final int[] blobOffsets;
    private final long originOffset;
    private final long timeOffset;
    private final long valueOffset;
    private final long blobsOffset;

    SnapshotFormat(SlotShape shape) {
        keyBytes = shape.keyBytes();
        valueBytes = shape.valueBytes();
        blobOffsets = shape.orderedBlobOffsets();
        originOffset = (long) KEY_OFFSET + keyBytes;
        timeOffset = originOffset + Long.BYTES;
        valueOffset = timeOffset + Long.BYTES;
        blobsOffset = valueOffset + valueBytes;
    }

    static void writeHeader(MappedOutput out) throws IOException {
        out.putLong(MAGIC);
        out.putLong(VERSION | (long) KeyHash.VERSION << Integer.SIZE);
    }

    static void checkHeader(Path path, ByteBuffer header) {
        if (header.getLong(0) != MAGIC) {
            throw new SnapshotException(path, "is damaged, or is no snapshot: it does not begin as one");
        }
        checkVersion(path, "format", header.getInt(VERSION_OFFSET), VERSION);
        checkVersion(path, "key hash", header.getInt(HASH_VERSION_OFFSET), KeyHash.VERSION);
    }

    private static void checkVersion(Path path, String of, int found, int known) {
        if (found != known) {
            throw new SnapshotException(
                    path,
                    "has " + of + " version " + Integer.toUnsignedString(found) + ", and this Millrace reads version "
                            + known + ". If a newer Millrace wrote it, use that one; otherwise it is damaged");
        }
    }

    static int blocks(long bodyBytes) {
        return Math.toIntExact((bodyBytes + BLOCK_BYTES - 1) / BLOCK_BYTES);
    }

    static int checksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate());
        return (int) crc.getValue();
    }

    static ByteBuffer encodeDirectory(List<Section> sections, int[] blockChecksums) {
        int bytes = Integer.BYTES + blockChecksums.length * Integer.BYTES + TRAILER_BYTES;
        for (Section section : sections) {
            bytes += SECTION_FIXED_BYTES
                    + section.shape().blobOffsets().size() * Integer.BYTES
                    + section.table().getBytes(UTF_8).length;
        }
        ByteBuffer out = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        out.putInt(sections.size());
        for (Section section : sections) {
            out.putLong(section.offset()).putLong(section.bytes()).putLong(section.liveBytes());
            out.put(Arrays.copyOf(section.groups().toByteArray(), GROUP_SET_BYTES));
            out.put(Arrays.copyOf(section.wholeGroups().toByteArray(), GROUP_SET_BYTES));
            section.shape().write(out);
            byte[] name = section.table().getBytes(UTF_8);
            out.putInt(name.length).put(name);
        }
        Arrays.stream(blockChecksums).forEach(out::putInt);
        return out.putInt(bytes).flip();
    }

    /** Decodes a directory whose checksum has been found right. */
    static SnapshotDirectory decodeDirectory(Path path, ByteBuffer in, long bodyBytes) {
        try {
            List<Section> sections = new ArrayList<>();
            long end = HEADER_BYTES;
            for (int count = in.getInt(); count > 0; count--) {
                Section section = decodeSection(in);
                require(section.offset() == end && section.bytes() >= 0 && section.bytes() <= bodyBytes - end);
                require(section.bytes() % Long.BYTES == 0);
                end += section.bytes();
                sections.add(section);
            }
            require(end == bodyBytes && in.remaining() == (long) blocks(bodyBytes) * Integer.BYTES + TRAILER_BYTES);
            return new SnapshotDirectory(sections, bodyBytes, in.asIntBuffer());
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw new SnapshotException(path, "is damaged: its directory does not describe it", e);
        }
    }

    private static Section decodeSection(ByteBuffer in) {
        long offset = in.getLong();
        long bytes = in.getLong();
        long liveBytes = in.getLong();
        BitSet groups = BitSet.valueOf(take(in, GROUP_SET_BYTES));
        BitSet wholeGroups = BitSet.valueOf(take(in, GROUP_SET_BYTES));
        SlotShape shape = SlotShape.read(in);
        String table = new String(take(in, in.getInt()), UTF_8);
        return new Section(table, shape, groups, wholeGroups, offset, bytes, liveBytes);
    }

    private static byte[] take(ByteBuffer in, int length) {
        require(length >= 0 && length <= in.remaining());
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private static void require(boolean sound) {
        if (!sound) {
            throw new IllegalArgumentException("A length is out of range");
        }
    }

    static long length(long record) {
        return Memory.getLong(record) & LENGTH_MASK;
    }

    static boolean isTombstone(long record) {
        return (Memory.getLong(record) & TOMBSTONE) != 0;
    }

    static long namespace(long record) {
        return Memory.getLong(record + NAMESPACE_OFFSET);
    }

    static long key(long record) {
        return record + KEY_OFFSET;
    }

    long keyHash(long record) {
        return KeyHash.of(key(record), keyBytes);
    }

    /** The length of a section that holds all of a table. */
    long wholeBytes(OffHeapTable table) {
        return table.size() * blobsOffset + table.blobs().paddedBytes();
    }

    /** Returns whether the parts of a record, all of which is in memory, add up to its length. */
    boolean isWellFormed(long record) {
        long length = length(record);
        if (isTombstone(record)) {
            return length == originOffset;
        }
        if (length < blobsOffset) {
            return false;
        }
        long expected = blobsOffset;
        for (int offset : blobOffsets) {
            long blobBytes = Memory.getLong(record + valueOffset + offset);
            if (blobBytes < 0 || blobBytes > Integer.MAX_VALUE) {
                return false;
            }
            expected += Blobs.padded((int) blobBytes);
        }
        return length == expected;
    }

    void writeTombstone(WordOutput out, long key, long namespace) throws IOException {
        out.putLong(originOffset | TOMBSTONE);
        out.putLong(namespace);
        out.putWords(key, keyBytes);
    }

    /** Returns the length of the record. */
    long writeSlot(WordOutput out, long header, boolean hasTimer, Blobs blobs) throws IOException {
        long value = SlotHeader.key(header) + keyBytes;
        long length = blobsOffset;
        for (int offset : blobOffsets) {
            length += Blobs.padded(blobs.length(value + offset));
        }
        out.putLong(hasTimer ? length | TIMER_SET : length);
        out.putLong(SlotHeader.namespace(header));
        out.putWords(SlotHeader.key(header), keyBytes);
        out.putLong(SlotHeader.origin(header));
        out.putLong(SlotHeader.time(header));
        int written = 0;
        for (int offset : blobOffsets) {
            out.putWords(value + written, offset - written);
            out.putLong(blobs.length(value + offset));
            written = offset + Long.BYTES;
        }
        out.putWords(value + written, valueBytes - written);
        for (int offset : blobOffsets) {
            out.putPadded(blobs.address(value + offset), blobs.length(value + offset));
        }
        return length;
    }

    /** Makes the slot of a well-formed record, in a table that lacks it. */
    void restoreSlot(long record, long keyHash, OffHeapTable table) {
        long slot = table.create(key(record), keyHash, namespace(record), Memory.getLong(record + originOffset));
        table.restore(
                slot,
                record + valueOffset,
                valueBytes,
                Memory.getLong(record + timeOffset),
                (Memory.getLong(record) & TIMER_SET) != 0);
    }
}
