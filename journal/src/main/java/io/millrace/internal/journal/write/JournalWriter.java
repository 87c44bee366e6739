package io.millrace.internal.journal.write;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.InliningBarrier;
import io.millrace.internal.journal.Interrupts;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.format.AcknowledgedFile;
import io.millrace.internal.journal.format.EntryFormat;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Appends numbered, checksummed entries to a journal. An appended entry survives the death of the process, and a
 * {@linkplain #force forced} one the loss of power.
 *
 * <p>Callers of {@link #append}, {@link #prepareNext}, {@link #lastClockNanos} and {@link #close} must hold one lock, but may be different
 * threads. Any thread may call the other methods at any time.
 */
public final class JournalWriter implements AutoCloseable {
    /** The largest payload, and the largest preamble. */
    public static final int MAX_PAYLOAD_BYTES = EntryFormat.MAX_PAYLOAD_BYTES;

    private final DirectoryLock lock;
    private final Path journalDir;
    private final Disk disk;
    private final long rollBytes;
    private final Supplier<byte[]> preamble;
    private final UUID journalId;
    private final DiskReserve reserve;
    private final FileForcer forcer;
    private final QueueAppender queue;
    private final StretchWriter stretches;

    /** {@link QueueAppender#append}, {@linkplain InliningBarrier not inlined}. */
    private final MethodHandle appendToQueue;

    /** Likewise {@link QueueAppender#openDocument}. */
    private final MethodHandle openDocument;

    private final AtomicLong lastSequence = new AtomicLong();
    private final PretouchLimit pretouchLimit = new PretouchLimit();
    private final AtomicLong bytes = new AtomicLong();

    private volatile int newestFile = -1;
    private long lastClockNanos = Long.MIN_VALUE;

    /** The first sequence of the file that takes appends, or 0 if the next append is to begin one. */
    private long fileFirstSequence;

    private long fileBytes;
    private @Nullable BulkPaging bulkPaging;
    private @Nullable AcknowledgedFile acknowledged;
    private @Nullable Throwable failure;
    private boolean closed;

    private JournalWriter(
            DirectoryLock lock,
            Path journalDir,
            JournalSettings settings,
            Disk disk,
            Supplier<byte[]> preamble,
            Function<FileListing, JournalSurvey> surveyor) {
        this.lock = lock;
        this.journalDir = journalDir;
        this.disk = disk;
        this.preamble = preamble;
        rollBytes = settings.rollBytes();
        reserve = new DiskReserve(journalDir, settings, disk);

        JournalSurvey survey = WriterStartup.prepare(journalDir, disk, reserve, surveyor);
        survey.newest().ifPresent(newest -> {
            newestFile = newest.number();
            lastSequence.set(newest.lastSequence());
            lastClockNanos = newest.lastClockNanos();
        });
        bytes.set(survey.bytes());
        journalId = survey.journalId().orElseGet(UUID::randomUUID);
        stretches = new StretchWriter(journalId);
        int oldestFile = newestFile < 0 ? 0 : survey.files().get(0).number();
        forcer = new FileForcer(journalDir, disk, oldestFile);
        try {
            queue = new QueueAppender(journalDir, newestFile + 1);
        } catch (RuntimeException | InternalError e) {
            throw JournalException.cannot("open for writing the journal", journalDir, e);
        }
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType appendType = MethodType.methodType(long.class, long.class, long.class, long.class, int.class);
        appendToQueue = InliningBarrier.method(lookup, queue, "append", appendType);
        openDocument = InliningBarrier.method(lookup, queue, "openDocument", MethodType.methodType(void.class));
    }

    /**
     * Opens a journal, or begins one. Of an existing journal it checks the newest entries' file whole and both ends of
     * every other; the first append then begins a new file.
     *
     * @param lock a lock on {@code journalDir} or a directory above it, to be closed after the writer
     * @param preamble gives the bytes for the head of each file, before that file's first entry is written: in this
     *     call for a new journal, and otherwise inside {@link #append}
     * @throws JournalDamageException rather than append after damage
     */
    public static JournalWriter open(
            DirectoryLock lock, Path journalDir, JournalSettings settings, Disk disk, Supplier<byte[]> preamble) {
        return open(lock, journalDir, settings, disk, preamble, JournalSurvey::skim);
    }

    /** Like {@link #open}, for a caller that has just read the newest entries: it checks only both ends of every file. */
    public static JournalWriter openAfterReading(
            DirectoryLock lock, Path journalDir, JournalSettings settings, Disk disk, Supplier<byte[]> preamble) {
        return open(lock, journalDir, settings, disk, preamble, JournalSurvey::ends);
    }

    private static JournalWriter open(
            DirectoryLock lock,
            Path journalDir,
            JournalSettings settings,
            Disk disk,
            Supplier<byte[]> preamble,
            Function<FileListing, JournalSurvey> surveyor) {
        lock.admit(journalDir);
        boolean interrupted = Interrupts.suspend();
        JournalWriter writer = null;
        try {
            writer = new JournalWriter(lock, journalDir, settings, disk, preamble, surveyor);
            if (writer.newestFile < 0) {
                writer.beginFile(Long.MIN_VALUE, 0);
            }
            return writer;
        } catch (RuntimeException | Error e) {
            if (writer != null) {
                writer.close();
            }
            lock.dismiss(journalDir);
            throw e;
        } finally {
            Interrupts.resume(interrupted);
        }
    }

    /**
     * Appends a copy of some native memory, and returns the entry's sequence. It allocates nothing, except now and then
     * to extend or begin a file.
     *
     * @throws JournalException if the clock goes back, the payload is too large or the disk is nearly full; nothing has
     *     then been journaled, and the writer can go on
     */
    public long append(long clockNanos, long payloadAddress, int payloadBytes) {
        if (closed
                || failure != null
                || clockNanos < lastClockNanos
                || payloadBytes < 0
                || payloadBytes > MAX_PAYLOAD_BYTES) {
            throw refusal(clockNanos, payloadBytes);
        }
        long sequence = lastSequence.getPlain() + 1;
        int entryBytes = QueueFormat.framedBytes(EntryFormat.HEADER_BYTES + payloadBytes);
        boolean interrupted = Interrupts.suspend();
        try {
            if (endFileIfFull(payloadBytes)) {
                beginFile(clockNanos, entryBytes);
            }
            reserve.take(entryBytes, clockNanos);
            write(sequence, clockNanos, payloadAddress, payloadBytes);
        } finally {
            Interrupts.resume(interrupted);
        }
        stretches.appended(sequence, (int) queue.position() - QueueFormat.LENGTH_BYTES, clockNanos, entryBytes);
        grow(entryBytes);
        lastClockNanos = clockNanos;
        lastSequence.setRelease(sequence);
        return sequence;
    }

    /**
     * Returns whether a payload of this length would be the first of a new file. If so the next one is, whatever its length. The
     * caller holds the lock of {@link #append}.
     */
    public boolean endFileIfFull(int payloadBytes) {
        int entryBytes = QueueFormat.framedBytes(EntryFormat.HEADER_BYTES + payloadBytes);
        if (fileBytes + entryBytes > rollBytes && lastSequence.getPlain() >= fileFirstSequence) {
            fileFirstSequence = 0;
        }
        return fileFirstSequence == 0;
    }

    /** Makes the next entry begin a new file. The caller holds the lock of {@link #append}. */
    public void endFile() {
        fileFirstSequence = 0;
    }

    /**
     * Does part of the next {@link #append} early, to take it off that entry's latency. The caller has published the last entry, and
     * still holds the lock. If this fails, so does the next append.
     */
    public void prepareNext() {
        if (closed || failure != null || fileFirstSequence == 0) {
            return;
        }
        boolean interrupted = Interrupts.suspend();
        try {
            openDocument.invokeExact();
        } catch (Throwable e) {
            failure = e;
        } finally {
            Interrupts.resume(interrupted);
        }
    }

    private void write(long sequence, long clockNanos, long payloadAddress, int payloadBytes) {
        try {
            long address = (long) appendToQueue.invokeExact(sequence, clockNanos, payloadAddress, payloadBytes);
            long roomBytes = reserve.hasRoomAhead() ? rollBytes - fileBytes : 0;
            boolean inBulk = bulkPaging != null && bulkPaging.note(address, queue.position(), clockNanos, roomBytes);
            pretouchLimit.note(address + payloadBytes, fileBytes, inBulk ? 0 : roomBytes);
        } catch (Throwable e) {
            throw fail(e);
        }
    }

    private void beginFile(long clockNanos, int entryBytes) {
        if (newestFile == FileNames.MAX_NUMBER) {
            throw new JournalException(
                    "The journal " + journalDir + " has run out of file names. Go on in a new directory.");
        }
        byte[] content = preamble.get();
        if (content.length > MAX_PAYLOAD_BYTES) {
            throw tooLarge("A preamble", content.length);
        }
        FileHead head = new FileHead(journalId, lastSequence.getPlain() + 1, clockNanos, lastClockNanos, content);
        int headEnd = QueueFormat.HEAD_POSITION + QueueFormat.framedBytes(head.length());
        reserve.check((long) headEnd + entryBytes);
        int number = newestFile + 1;
        try {
            stretches.beginFile(FileNames.path(journalDir, number), head.firstSequence());
            queue.beginFile(number, head);
        } catch (IOException | RuntimeException | Error e) {
            throw fail(e);
        }
        newestFile = number;
        fileFirstSequence = head.firstSequence();
        fileBytes = 0;
        grow(headEnd);
    }

    private void grow(int addedBytes) {
        fileBytes += addedBytes;
        bytes.setRelease(bytes.getPlain() + addedBytes);
    }

    /** After a failure inside Chronicle its position is unknown, so only a new writer may go on. */
    private JournalException fail(Throwable cause) {
        failure = cause;
        return JournalException.cannot("write entry " + (lastSequence() + 1) + " to the journal", journalDir, cause);
    }

    private RuntimeException refusal(long clockNanos, int payloadBytes) {
        if (closed) {
            return new IllegalStateException("The writer of " + journalDir + " is closed.");
        }
        if (failure != null) {
            return fail(failure);
        }
        if (clockNanos < lastClockNanos) {
            return new JournalException("The clock of the journal " + journalDir + " cannot go back from "
                    + lastClockNanos + " to " + clockNanos + " ns. Give entry " + (lastSequence() + 1)
                    + " a clock no earlier than the last.");
        }
        return tooLarge("An entry", payloadBytes);
    }

    private JournalException tooLarge(String what, int length) {
        return new JournalException(what + " of " + length + " bytes does not fit the journal " + journalDir
                + ". Keep it from 0 to " + MAX_PAYLOAD_BYTES + " bytes.");
    }

    /** The last entry's sequence, or 0 if there has been none. */
    public long lastSequence() {
        return lastSequence.get();
    }

    /** The last entry's clock, or {@code Long.MIN_VALUE} if there has been none. */
    public long lastClockNanos() {
        return lastClockNanos;
    }

    /** The bytes in use when the journal was opened, and all added since. Pruning meanwhile does not lower it. */
    public long bytes() {
        return bytes.get();
    }

    /** Turns on huge pages for bulk writing. The caller holds the lock of {@link #append}. */
    public void pageWith(BulkPaging paging) {
        bulkPaging = paging;
        queue.pageWith(paging);
    }

    /** Where to say what the entry that was appended last is. The caller holds the lock of {@link #append}. */
    public StretchWriter stretches() {
        return stretches;
    }

    public PretouchLimit pretouchLimit() {
        return pretouchLimit;
    }

    public Path directory() {
        return journalDir;
    }

    public UUID journalId() {
        return journalId;
    }

    /**
     * Forces to the device all that was appended before this call, and returns the sequence that is now durable.
     *
     * @throws JournalException if this or any earlier force failed
     */
    public long force() {
        // In this order, the file is the entry's own or a later one.
        long sequence = lastSequence.get();
        return forcer.force(sequence, newestFile);
    }

    /**
     * Forces, and notes that what is now durable counts as acknowledged: damage to it is then never taken for a torn tail.
     *
     * @throws JournalException as {@link #force} does
     */
    public synchronized void acknowledge() {
        try {
            if (acknowledged == null) {
                acknowledged = new AcknowledgedFile(journalDir);
                disk.forceDirectory(journalDir);
            }
            acknowledged.write(force());
        } catch (IOException e) {
            throw JournalException.cannot("note how much is acknowledged of the journal", journalDir, e);
        }
    }

    /** Notes that the entries to come will not be acknowledged. Its owner has a checkpoint of those so far. */
    public void stopAcknowledging() {
        try {
            AcknowledgedFile.forget(journalDir, disk);
        } catch (IOException e) {
            throw JournalException.cannot("leave sync mode in the journal", journalDir, e);
        }
    }

    /** Closes the files without forcing them. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (AcknowledgedFile note = acknowledged) {
            queue.close();
            stretches.endFile();
        } catch (IOException e) {
            throw JournalException.cannot("close the journal", journalDir, e);
        } finally {
            lock.dismiss(journalDir);
        }
    }
}
