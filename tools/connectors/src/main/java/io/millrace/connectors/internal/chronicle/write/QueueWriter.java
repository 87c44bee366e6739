package io.millrace.connectors.internal.chronicle.write;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.internal.chronicle.ColumnsFile;
import io.millrace.connectors.internal.chronicle.QueueAddress;
import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.connectors.internal.chronicle.QueueFiles;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Message;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.DirectoryLockedException;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.Interrupts;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.QueueMetadata;
import io.millrace.row.Schema;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycle;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueStore;
import org.jspecify.annotations.Nullable;

/** Holds a queue for one job, and appends to it. One thread at a time uses it, and another may {@link #force} it. */
final class QueueWriter implements Closeable {
    /** A mapped write to a full disk cannot fail cleanly, so this much is left free. */
    private static final long RESERVE_BYTES = 64 << 20;

    private static final long CHECK_EVERY_BYTES = 4 << 20;
    private static final long CHECK_EVERY_MILLIS = 1000;

    /** How long a lock may take to fall free: that of a process which is dying, or of another program's append. */
    private static final long LOCK_PATIENCE_MILLIS = 200;

    private static final long POLL_NANOS = 1_000_000;

    private final QueueAddress address;
    private final Disk disk;
    private final LongSupplier clock;
    private final DirectoryLock lock;
    private final SingleChronicleQueue queue;
    private final RollCycle rolls;

    private @Nullable ExcerptAppender appender;
    private Bytes<byte[]> view = Bytes.wrapForRead(new byte[0]);

    /** The time that Chronicle is told, by which it rolls. It never goes back, since tailers would not. */
    private long nowMillis;

    /** The newest cycle whose file this has {@linkplain QueueFiles#list listed}. */
    private int listedCycle = -1;

    private long allowanceBytes;
    private long checkedMillis;

    /** Files with lesser names are on the disk. Only {@link #force} uses it. */
    private String oldestUnforced = "";

    /** Locks the queue, and makes it if there is none. */
    QueueWriter(QueueAddress address, Disk disk, LongSupplier clock) throws IOException {
        this.address = address;
        this.disk = disk;
        this.clock = clock;
        requireQueueOrNothing(address);
        lock = lock(address);
        try {
            requireSpace(0);
            nowMillis = clock.getAsLong();
            queue = address.builder().timeProvider(() -> nowMillis).build();
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
        rolls = queue.rollCycle();
        rollTo(queue.lastCycle());
    }

    private static void requireQueueOrNothing(QueueAddress address) throws IOException {
        if (Files.exists(address.path()) && !Files.isDirectory(address.path())) {
            throw new OutputException(
                    Message.of("Cannot write to {}: it is a file, and a queue is a folder. Name another.", address),
                    null);
        }
    }

    private static DirectoryLock lock(QueueAddress address) throws OutputException {
        for (int waited = 0; ; waited++) {
            try {
                return DirectoryLock.acquire(address.path());
            } catch (DirectoryLockedException e) {
                if (waited == LOCK_PATIENCE_MILLIS) {
                    throw new OutputException(
                            Message.of("{} is in use by another job or output. Give each a queue of its own.", address),
                            e);
                }
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }

    QueueCursor newCursor() {
        return new QueueCursor(queue);
    }

    /** The newest document's index, or a negative number if there is none. */
    long lastIndex() {
        return queue.lastIndex();
    }

    /**
     * Sees to it that what is appended can be read, whatever a kill or a loss of power has left.
     *
     * @param sound stands at a document that is known to be on the disk, or before the first
     */
    void mendTail(QueueCursor sound, byte[] firstField) {
        int cycle = queue.lastCycle();
        SingleChronicleQueueStore store = cycle < 0 ? null : queue.storeForCycle(cycle, queue.epoch(), false, null);
        if (store == null) {
            return;
        }
        try {
            boolean isInFile = sound.index() != QueueCursor.NO_INDEX && rolls.toCycle(sound.index()) == cycle;
            if (QueueTail.sealIfDamaged(store, isInFile ? sound.offset() : 0, firstField)) {
                rollTo(cycle + 1);
            }
        } finally {
            queue.closeStore(store);
        }
    }

    private void rollTo(int cycle) {
        nowMillis = Math.max(nowMillis, queue.epoch() + (long) cycle * rolls.lengthInMillis());
    }

    /** Makes ready to append, unless it has. Until now, a queue that turns out to be someone else's has been left as it was. */
    ExcerptAppender begin(Schema columns) throws IOException {
        if (appender == null) {
            ColumnsFile.write(address.path(), columns, disk);
            clearStaleWriteLock();
            appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true);
        }
        return appender;
    }

    /** Chronicle would wait 15 s for the lock of a killed process, and for ever if another now has its id. */
    private void clearStaleWriteLock() {
        for (int waited = 0; ; waited++) {
            long holder = queue.tableStoreGet(QueueMetadata.WRITE_LOCK_KEY);
            if (holder == QueueMetadata.UNLOCKED) {
                return;
            }
            if (waited == LOCK_PATIENCE_MILLIS
                    || ProcessHandle.of(holder & 0xFFFF_FFFFL).isEmpty()) {
                queue.tableStorePut(QueueMetadata.WRITE_LOCK_KEY, QueueMetadata.UNLOCKED);
                return;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Publishes a document whole or not at all, and returns its index. It must have {@linkplain #begin begun}. */
    long append(DocumentBuffer document) throws IOException {
        ExcerptAppender to = requireNonNull(appender);
        nowMillis = Math.max(nowMillis, clock.getAsLong());
        allowanceBytes -= QueueFormat.framedBytes(document.length());
        if (allowanceBytes < 0 || nowMillis - checkedMillis > CHECK_EVERY_MILLIS) {
            requireInPlace();
            requireSpace(document.length());
        }
        if (view.underlyingObject() != document.bytes()) {
            view = Bytes.wrapForRead(document.bytes());
            view.singleThreadedCheckDisabled(true);
        }
        boolean interrupted = Interrupts.suspend();
        try {
            to.writeBytes(view.readLimit(document.length()));
        } finally {
            Interrupts.resume(interrupted);
        }
        long index = to.lastIndexAppended();
        if (rolls.toCycle(index) != listedCycle) {
            listFiles();
            listedCycle = rolls.toCycle(index);
        }
        if (rolls.toSequenceNumber(index) + 1 >= rolls.maxMessagesPerCycle()) {
            rollTo(rolls.toCycle(index) + 1);
        }
        return index;
    }

    private void listFiles() throws IOException {
        boolean interrupted = Interrupts.suspend();
        try {
            QueueFiles.list(address.path());
        } finally {
            Interrupts.resume(interrupted);
        }
    }

    private void requireSpace(int documentBytes) throws IOException {
        long usableBytes = disk.usableBytes(address.path());
        if (usableBytes - documentBytes < RESERVE_BYTES) {
            String words =
                    "The disk under {} is nearly full: {} MiB are free, and {} MiB are left in reserve. The queue is sound. Free some space, then run again.";
            throw new OutputException(Message.of(words, address, usableBytes >> 20, RESERVE_BYTES >> 20), null);
        }
        allowanceBytes = CHECK_EVERY_BYTES;
        checkedMillis = nowMillis;
    }

    /** A mapped file takes writes even when it has been removed. */
    void requireInPlace() throws OutputException {
        File file = appender == null ? null : appender.currentFile();
        if (file != null && requireNonNull(appender).cycle() == queue.cycle() && !file.exists()) {
            String words =
                    "{} was removed while the job wrote to it. Remove only the older files of a queue that is in use.";
            throw new OutputMismatchException(Message.of(words, file), address.path());
        }
    }

    /** Forces to the device all that has been appended, by this process or by one that was killed. */
    void force() throws IOException {
        List<String> names = QueueFiles.present(address.path()).stream()
                .filter(name -> name.compareTo(oldestUnforced) >= 0)
                .toList();
        for (String name : names) {
            try {
                disk.forceFile(address.path().resolve(name));
            } catch (NoSuchFileException removedMeanwhile) {
                // Users may remove older files at any time.
            }
        }
        if (!names.equals(List.of(oldestUnforced))) {
            disk.forceFile(address.table());
            disk.forceDirectory(address.path());
            disk.forceDirectory(requireNonNull(address.path().toAbsolutePath().getParent()));
        }
        oldestUnforced = names.isEmpty() ? oldestUnforced : names.get(names.size() - 1);
    }

    @Override
    public void close() {
        try (lock;
                queue) {
            if (appender != null) {
                appender.close();
            }
        }
    }
}
