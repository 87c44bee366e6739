package io.millrace.internal.journal.write;

import static java.util.Objects.requireNonNull;
import static org.agrona.BitUtil.CACHE_LINE_LENGTH;

import io.millrace.internal.journal.format.EntryFormat;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.QueueMetadata;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Appends to Chronicle Queue; no other class of the journal calls Chronicle. Callers hold the writer's lock, and may be different threads. */
public final class QueueAppender implements AutoCloseable {
    /** Chronicle's note of how far its files are known to be sealed. Without it, it would reopen them all to see. */
    private static final String SEALED_UP_TO_KEY = "normalisedEOFsTo";

    static {
        ChronicleProperties.set();
    }

    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;

    /** What Chronicle has mapped from the current entry onwards. */
    private final UnsafeBuffer room = new UnsafeBuffer(0, 0);

    /** The time that Chronicle is told. It rolls when this moves, and this moves only when a file is full. */
    private long logicalMillis;

    private long position;
    private @Nullable BulkPaging paging;

    /** The next entry's document, if that is open. Until it is closed the file shows nothing of it. */
    private @Nullable DocumentContext document;

    /** Opens a queue whose files, if it has any, are all sealed and come before {@code nextFile}. */
    public QueueAppender(Path journalDir, int nextFile) {
        logicalMillis = FileNames.logicalMillis(nextFile);
        queue = SingleChronicleQueueBuilder.binary(journalDir)
                .rollCycle(RollCycles.FIVE_MINUTELY)
                .blockSize(QueueFormat.BLOCK_BYTES)
                .indexCount(QueueFormat.INDEX_COUNT)
                .indexSpacing(QueueFormat.INDEX_SPACING)
                .timeProvider(() -> logicalMillis)
                .forceDirectoryListingRefreshIntervalMs(Long.MAX_VALUE)
                .checkInterrupts(false)
                .build();
        try {
            // A killed writer leaves its lock, which a reused process id would make look alive.
            queue.tableStorePut(QueueMetadata.WRITE_LOCK_KEY, QueueMetadata.UNLOCKED);
            queue.tableStorePut(SEALED_UP_TO_KEY, nextFile);
            appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true);
        } catch (RuntimeException | Error e) {
            queue.close();
            throw e;
        }
    }

    /** Seals the current file and begins another. */
    public void beginFile(int number, FileHead head) {
        abandonDocument();
        logicalMillis = FileNames.logicalMillis(number);
        Bytes<byte[]> bytes = Bytes.wrapForRead(head.toBytes());
        try {
            appender.writeBytes(bytes);
        } finally {
            bytes.releaseLast();
        }
    }

    /** Opens the next entry's document, unless it is open. That is most of what Chronicle spends on a short entry. */
    void openDocument() {
        if (document != null) {
            return;
        }
        document = appender.writingDocument();
        Bytes<?> bytes = document.wire().bytes();
        position = bytes.writePosition();
        long address = bytes.addressForWrite(position);
        room.wrap(address, (int) Math.min(bytes.bytesStore().realCapacity() - position, Integer.MAX_VALUE));
        // The file is zero here already. These stores take the cache misses, and any page fault, of a short entry.
        room.putByte(CACHE_LINE_LENGTH, (byte) 0);
        room.putByte(2 * CACHE_LINE_LENGTH, (byte) 0);
    }

    /** Builds an entry in place in the mapped file, publishes it whole or not at all, and returns its address. */
    public long append(long sequence, long clockNanos, long payloadAddress, int payloadBytes) {
        try {
            openDocument();
            DocumentContext open = requireNonNull(document);
            Bytes<?> bytes = open.wire().bytes();
            EntryFormat.write(room, sequence, clockNanos, payloadAddress, payloadBytes);
            if (paging != null) {
                paging.whileMapped(
                        room.addressOffset(),
                        position,
                        position - bytes.bytesStore().start());
            }
            bytes.writeSkip(EntryFormat.HEADER_BYTES + (long) payloadBytes);
            document = null;
            open.close();
            return room.addressOffset();
        } catch (RuntimeException | Error e) {
            abandonDocument();
            throw e;
        }
    }

    private void abandonDocument() {
        DocumentContext open = document;
        if (open != null) {
            document = null;
            open.rollbackOnClose();
            open.close();
        }
    }

    void pageWith(BulkPaging newPaging) {
        paging = newPaging;
    }

    /** Where the body of the document that was last opened lies in its file. */
    long position() {
        return position;
    }

    @Override
    public void close() {
        try (queue;
                appender) {
            abandonDocument();
        }
    }
}
