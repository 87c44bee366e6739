package io.millrace.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * A Jazzer target: whatever is done to a journal's files, its readers give the entries that were written or a {@link
 * JournalException}, and a survey finds damage exactly where a cursor does.
 */
public final class JournalFuzzer {
    private static final int EDIT_BYTES = 8;
    private static final int SPARE_BYTES = 64;
    private static final Map<Path, byte[]> SOUND = new TreeMap<>();
    private static final List<Path> FILES = new ArrayList<>();
    private static Path dir;

    private JournalFuzzer() {}

    /** Takes the directory of a {@link TestJournal}, which it will overwrite. */
    public static void fuzzerInitialize(String[] arguments) {
        dir = Path.of(arguments[0]);
        for (JournalFile file : JournalSurvey.of(dir).files()) {
            FILES.add(file.path());
            SOUND.put(file.path(), TestJournal.read(file.path(), 0, (int) file.bytes() + SPARE_BYTES));
        }
    }

    /** Each eight bytes are an edit: its kind, a file, a position and a value. */
    public static void fuzzerTestOneInput(byte[] data) throws IOException {
        Map<Path, byte[]> files = new TreeMap<>();
        SOUND.forEach((path, bytes) -> files.put(path, bytes.clone()));
        boolean forged = false;
        for (ByteBuffer edits = ByteBuffer.wrap(data); edits.remaining() >= EDIT_BYTES; ) {
            int kind = edits.get() & 7;
            Path path = FILES.get(Math.floorMod(edits.get(), FILES.size()));
            ByteBuffer file = ByteBuffer.wrap(files.get(path)).order(ByteOrder.LITTLE_ENDIAN);
            int position = edits.getChar() % Math.max(1, file.capacity());
            int aligned = position & ~3;
            int value = edits.getInt();
            if (kind == 0) {
                files.put(path, Arrays.copyOf(file.array(), position));
            } else if (kind == 1) {
                forged |= mendChecksum(file, aligned);
            } else if (kind == 2) {
                Arrays.fill(file.array(), position, Math.min(file.capacity(), position + (value & 0xFFF)), (byte) 0);
            } else if (kind == 3 && position < file.capacity()) {
                file.put(position, (byte) (file.get(position) ^ value));
            } else if (aligned + Integer.BYTES <= file.capacity()) {
                file.putInt(aligned, value);
            }
        }
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            // Emptying the file first would make some file systems flush it.
            TestJournal.overwrite(file.getKey(), 0, file.getValue());
            TestJournal.truncate(file.getKey(), file.getValue().length);
        }
        check(forged);
    }

    /** Gets an edited head or entry past its checksum, to the checks behind. Returns whether that changed anything. */
    private static boolean mendChecksum(ByteBuffer file, int position) {
        int length = position + Integer.BYTES <= file.capacity() ? file.getInt(position) : 0;
        if (length < Integer.BYTES || length > file.capacity() - position - Integer.BYTES) {
            return false;
        }
        CRC32C checksum = new CRC32C();
        checksum.update(file.slice(position + 2 * Integer.BYTES, length - Integer.BYTES));
        int before = file.getInt(position + Integer.BYTES);
        file.putInt(position + Integer.BYTES, (int) checksum.getValue());
        return before != (int) checksum.getValue();
    }

    private static void check(boolean forged) {
        boolean cursorFailed = false;
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            if (forged) {
                while (cursor.next()) {
                    assertThat(TestJournal.payloadAt(cursor).length).isLessThan(2 * (int) TestJournal.SMALL_FILES);
                }
            } else {
                TestJournal.readOn(cursor);
            }
        } catch (JournalException e) {
            cursorFailed = true;
        }
        boolean surveyFailed;
        try {
            surveyFailed = !JournalSurvey.of(dir).damage().isEmpty();
            JournalSurvey.skim(FileListing.of(dir));
        } catch (JournalException e) {
            surveyFailed = true;
        }
        assertThat(surveyFailed).isEqualTo(cursorFailed);
    }
}
