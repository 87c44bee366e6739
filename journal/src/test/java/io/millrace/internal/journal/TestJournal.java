package io.millrace.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.journal.format.EntryFormat;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.journal.write.JournalWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.agrona.concurrent.UnsafeBuffer;

/** A real journal whose every payload, clock and preamble follows from a sequence, so that any reader can check it. */
public final class TestJournal implements AutoCloseable {
    public static final long SMALL_FILES = 4096;
    public static final long ONE_FILE = JournalSettings.MAX_ROLL_BYTES;

    final Path dir;
    public final JournalWriter writer;

    private final DirectoryLock lock;
    private UnsafeBuffer scratch = new UnsafeBuffer(ByteBuffer.allocateDirect(1024));
    private long appended;

    public TestJournal(Path dir, long rollBytes) {
        this(dir, new JournalSettings(rollBytes, 0), Disk.REAL);
    }

    public TestJournal(Path dir, JournalSettings settings, Disk disk) {
        this.dir = dir;
        lock = DirectoryLock.acquire(dir);
        try {
            writer = JournalWriter.open(lock, dir, settings, disk, () -> preamble(appended));
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
        appended = writer.lastSequence();
    }

    /** Appends so many entries with a writer of its own, and returns all the journal's files. */
    public static List<JournalFile> write(Path dir, long rollBytes, int entries) {
        try (TestJournal journal = new TestJournal(dir, rollBytes)) {
            journal.append(entries);
        }
        return JournalSurvey.of(dir).files();
    }

    public void append(int entries) {
        for (int i = 0; i < entries; i++) {
            append(payload(appended + 1));
        }
    }

    public void append(byte[] payload) {
        if (payload.length > scratch.capacity()) {
            scratch = new UnsafeBuffer(ByteBuffer.allocateDirect(payload.length));
        }
        scratch.putBytes(0, payload);
        long sequence = writer.append(clock(appended + 1), scratch.addressOffset(), payload.length);
        assertThat(sequence).isEqualTo(++appended);
        // So every test meets appends, changes of file, closes and kills both with a document open and without.
        if (sequence % 3 != 0) {
            writer.prepareNext();
        }
    }

    public static long clock(long sequence) {
        return sequence * 10;
    }

    public static byte[] preamble(long entriesBefore) {
        return ("after " + entriesBefore).getBytes(StandardCharsets.UTF_8);
    }

    public static byte[] payload(long sequence) {
        return randomBytes(sequence, new SplittableRandom(sequence).nextInt(300));
    }

    public static byte[] randomBytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    public static byte[] payloadAt(JournalCursor cursor) {
        byte[] bytes = new byte[cursor.payloadBytes()];
        new UnsafeBuffer(cursor.payloadAddress(), bytes.length).getBytes(0, bytes);
        return bytes;
    }

    /** Reads to the end, checking every entry, and returns the last sequence. */
    public static long readAll(Path dir) {
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            return readOn(cursor);
        }
    }

    public static long readOn(JournalCursor cursor) {
        long sequence = cursor.sequence();
        while (cursor.next()) {
            assertThat(cursor.sequence()).isEqualTo(++sequence);
            assertThat(cursor.clockNanos()).isEqualTo(clock(sequence));
            assertThat(payloadAt(cursor)).isEqualTo(payload(sequence));
        }
        return sequence;
    }

    /** Where the length word of an entry lies in its file. */
    public static long positionOf(JournalFile file, long sequence) {
        long position = file.bytes();
        for (long s = file.lastSequence(); s >= sequence; s--) {
            position -= QueueFormat.framedBytes(EntryFormat.HEADER_BYTES + payload(s).length);
        }
        return position;
    }

    public static byte[] read(Path file, long position, int length) {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[length];
            in.seek(position);
            in.readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void overwrite(Path file, long position, byte[] bytes) {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(position);
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void flip(Path file, long position, int mask) {
        overwrite(file, position, new byte[] {(byte) (read(file, position, 1)[0] ^ mask)});
    }

    public static void truncate(Path file, long length) {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.setLength(length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try (lock) {
            writer.close();
        }
    }
}
