package io.millrace.connectors.internal.chronicle;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.Arrays;
import java.util.Collections;
import java.util.zip.CRC32C;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.RollingResourcesCache;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.wire.DocumentContext;

/** Moves forward through a queue's documents, and has a copy of the one in hand. One thread at a time uses it. */
public final class QueueCursor implements AutoCloseable {
    /** Less than the index of any document. */
    public static final long NO_INDEX = -1;

    /** The most that Chronicle's default block size allows. Of a longer document, only so much is copied. */
    public static final int MAX_DOCUMENT_BYTES = 16 << 20;

    private final ExcerptTailer tailer;
    private final CRC32C crc = new CRC32C();
    private byte[] bytes = new byte[256];
    private int length;
    private long index = NO_INDEX;
    private long offset;

    /** Stands before the oldest document. */
    public QueueCursor(ChronicleQueue queue) {
        tailer = queue.createTailer();
        tailer.singleThreadedCheckDisabled(true);
        skipDeletedFiles((SingleChronicleQueue) queue);
    }

    /** Chronicle's table names the oldest file until a writer looks again, and a tailer finds nothing if that has been deleted. */
    private void skipDeletedFiles(SingleChronicleQueue queue) {
        String[] names = queue.file().list((folder, name) -> name.endsWith(SingleChronicleQueue.SUFFIX));
        if (names != null && names.length > 0) {
            String oldest = Collections.min(Arrays.asList(names));
            int cycle = new RollingResourcesCache(queue.rollCycle(), queue.epoch(), File::new, File::getName)
                    .parseCount(oldest.substring(0, oldest.length() - SingleChronicleQueue.SUFFIX.length()));
            if (cycle > queue.firstCycle()) {
                tailer.moveToCycle(cycle);
            }
        }
    }

    /** Moves to the next document, and returns false if there is none yet. */
    public boolean next() {
        try (DocumentContext document = tailer.readingDocument()) {
            if (!document.isPresent()) {
                return false;
            }
            Bytes<?> source = requireNonNull(document.wire()).bytes();
            index = document.index();
            offset = source.readPosition() - Integer.BYTES;
            length = (int) Math.min(source.readRemaining(), MAX_DOCUMENT_BYTES);
            if (length > bytes.length) {
                bytes = new byte[Math.max(length, 2 * bytes.length)];
            }
            source.read(bytes, 0, length);
            return true;
        }
    }

    /** Moves to the document with an index, and returns whether there is one. */
    public boolean moveTo(long wanted) {
        return tailer.moveToIndex(wanted) && next() && index == wanted;
    }

    /** The array whose first {@link #length} bytes are the document. */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    /** The document's index, or {@link #NO_INDEX} before the first. */
    public long index() {
        return index;
    }

    /** The name of the document's file. */
    String fileName() {
        return requireNonNull(tailer.currentFile()).getName();
    }

    /** Where the document's length word lies in its file. */
    public long offset() {
        return offset;
    }

    public int checksum() {
        crc.reset();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    /** An index as Chronicle's tools show it. */
    public static String spell(long index) {
        return "0x" + Long.toHexString(index);
    }

    @Override
    public void close() {
        tailer.close();
    }
}
