package io.millrace.internal.journal.read;

import io.millrace.internal.journal.format.EntryFormat;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.Stretch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The part of a journal file up to the end of an entry, which can be copied while a writer adds to the file.
 *
 * @param lastEntryPosition where its last entry starts, or its head if it has none
 * @param checksums those of its head and its last entry. They tell it from a file that has since taken its name or been cut.
 */
public record FilePrefix(long bytes, int lastEntryPosition, long checksums) {
    /**
     * Checks a file's entries, and returns all that it has now; or null if it has no head yet.
     *
     * @param file is open on the file of that number
     * @param checked a prefix that the file {@linkplain #isOf has}, whose entries are not read again
     */
    public static @Nullable FilePrefix of(
            FileListing listing, int number, FileChannel file, @Nullable FilePrefix checked) throws IOException {
        try (EntryReader entries = listing.open(number, 0)) {
            if (entries == null) {
                return null;
            }
            if (checked != null) {
                UnsafeBuffer last = header(file, checked.lastEntryPosition);
                long sequence = EntryFormat.sequence(last, 0);
                entries.skipToEndOf(new Stretch(
                        sequence, sequence, checked.lastEntryPosition, EntryFormat.clockNanos(last, 0), List.of()));
            }
            boolean more = true;
            while (more) {
                more = entries.next();
            }
            JournalFile read = entries.describe(Long.MIN_VALUE);
            return new FilePrefix(read.bytes(), read.lastEntryPosition(), checksums(file, read.lastEntryPosition()));
        }
    }

    /** Whether a file still begins with this. */
    public boolean isOf(FileChannel file) throws IOException {
        return file.size() >= bytes && checksums(file, lastEntryPosition) == checksums;
    }

    /** Makes a copy of these bytes a whole file, whichever moment Chronicle's header in it is of. */
    public void seal(FileChannel copy) throws IOException {
        write(copy, bytes, QueueFormat.END_MARK, QueueFormat.LENGTH_BYTES);
        write(copy, QueueFormat.LAST_DOCUMENT_OFFSET, lastEntryPosition, 2 * Long.BYTES);
    }

    /** A head and an entry both begin with their checksum. */
    private static long checksums(FileChannel file, int lastEntryPosition) throws IOException {
        return (long) header(file, QueueFormat.HEAD_POSITION).getInt(0) << Integer.SIZE
                | Integer.toUnsignedLong(header(file, lastEntryPosition).getInt(0));
    }

    private static UnsafeBuffer header(FileChannel file, int documentPosition) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(EntryFormat.HEADER_BYTES);
        file.read(header, (long) documentPosition + QueueFormat.LENGTH_BYTES);
        return new UnsafeBuffer(header);
    }

    /** Writes a little-endian int, padded with zeroes to a length. */
    private static void write(FileChannel out, long position, int value, int length) throws IOException {
        ByteBuffer bytes =
                ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN).putInt(0, value);
        while (bytes.hasRemaining()) {
            out.write(bytes, position + bytes.position());
        }
    }
}
