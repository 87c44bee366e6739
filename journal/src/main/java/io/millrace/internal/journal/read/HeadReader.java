package io.millrace.internal.journal.read;

import static io.millrace.internal.journal.format.QueueFormat.HEAD_POSITION;
import static io.millrace.internal.journal.format.QueueFormat.LENGTH_BYTES;

import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.QueueFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's {@link FileHead}, and tells a file that a writer is still creating from one that is damaged. A live writer may
 * advance between any two reads, so the marker that says a part is complete is always read before that part.
 */
record HeadReader(MappedFile file, long lastSoundSequence) {

    /**
     * Returns null if the file has no head yet.
     *
     * @param headerExpected whether Chronicle is known to have finished its own header
     */
    @Nullable
    FileHead read(boolean headerExpected) {
        if (!headerExpected && lacksHeader() && (isBlankFromHead() || !lacksHeader())) {
            return null;
        }
        if (!file.reaches(HEAD_POSITION + LENGTH_BYTES)) {
            throw cutShort();
        }
        if (lacksHeader() || !QueueFormat.hasSoundHeader(file.buffer())) {
            throw damage("the file's Chronicle header is damaged");
        }
        long lastDocument = file.buffer().getLongVolatile(QueueFormat.LAST_DOCUMENT_OFFSET);
        int headBytes = file.word(HEAD_POSITION);
        if (headBytes == QueueFormat.UNWRITTEN && lastDocument == 0) {
            return null;
        }
        if (!FileHead.isPossibleLength(headBytes)) {
            throw damage("the length of the file's head is damaged");
        }
        if (!file.reaches(HEAD_POSITION + LENGTH_BYTES + (long) headBytes)) {
            throw cutShort();
        }
        byte[] bytes = new byte[headBytes];
        file.buffer().getBytes(HEAD_POSITION + LENGTH_BYTES, bytes);
        return FileHead.read(bytes, file.path(), lastSoundSequence);
    }

    private boolean lacksHeader() {
        int word = file.word(0);
        return word == QueueFormat.UNWRITTEN || word == QueueFormat.BEING_WRITTEN;
    }

    private boolean isBlankFromHead() {
        for (int i = HEAD_POSITION; i <= file.buffer().capacity() - Long.BYTES; i += Long.BYTES) {
            if (file.buffer().getLongVolatile(i) != 0) {
                return false;
            }
        }
        return true;
    }

    private JournalDamageException cutShort() {
        return damage("the file is cut short at byte " + file.buffer().capacity() + ", before the end of its head");
    }

    private JournalDamageException damage(String what) {
        return new JournalDamageException(file.path(), lastSoundSequence, what);
    }
}
