package io.millrace.internal.journal;

import java.nio.file.Path;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** The one class that calls Chronicle. Callers hold the writer's lock, and may be different threads. */
final class QueueAppender implements AutoCloseable {
    /** Chronicle's note of how far its files are known to be sealed. Without it, it would reopen them all to see. */
    private static final String SEALED_UP_TO_KEY = "normalisedEOFsTo";

    static {
        ChronicleProperties.set();
    }

    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;

    /** What Chronicle has mapped from the entry in hand onwards. */
    private final UnsafeBuffer room = new UnsafeBuffer(0, 0);

    /** The time that Chronicle is told. It rolls when this moves, and this moves only when a file is full. */
    private long logicalMillis;

    private long lastPosition;
    private @Nullable BulkPaging paging;

    /** Opens a queue whose files, if it has any, are all sealed and come before {@code nextFile}. */
    QueueAppender(Path journalDir, int nextFile) {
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
            queue.tableStorePut(SEALED_UP_TO_KEY, nextFile);
            appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true);
        } catch (RuntimeException | Error e) {
            queue.close();
            throw e;
        }
    }

    /** Seals the current file and begins another. */
    void beginFile(int number, FileHead head) {
        logicalMillis = FileNames.logicalMillis(number);
        Bytes<byte[]> bytes = Bytes.wrapForRead(head.toBytes());
        try {
            appender.writeBytes(bytes);
        } finally {
            bytes.releaseLast();
        }
    }

    /** Builds an entry in place in the mapped file, publishes it whole or not at all, and returns its address. */
    long append(long sequence, long clockNanos, long payloadAddress, int payloadBytes) {
        try (DocumentContext document = appender.writingDocument()) {
            try {
                Bytes<?> bytes = document.wire().bytes();
                lastPosition = bytes.writePosition();
                long address = bytes.addressForWrite(lastPosition);
                long mappedBytes = bytes.bytesStore().realCapacity() - lastPosition;
                room.wrap(address, (int) Math.min(mappedBytes, Integer.MAX_VALUE));
                EntryFormat.write(room, sequence, clockNanos, payloadAddress, payloadBytes);
                if (paging != null) {
                    paging.whileMapped(
                            address,
                            lastPosition,
                            lastPosition - bytes.bytesStore().start());
                }
                bytes.writeSkip(EntryFormat.HEADER_BYTES + (long) payloadBytes);
                return address;
            } catch (RuntimeException | Error e) {
                document.rollbackOnClose();
                throw e;
            }
        }
    }

    void pageWith(BulkPaging newPaging) {
        paging = newPaging;
    }

    /** Where the last entry lies in its file. */
    long lastPosition() {
        return lastPosition;
    }

    @Override
    public void close() {
        try (queue) {
            appender.close();
        }
    }
}
