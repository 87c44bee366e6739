package io.millrace.internal.journal.read;

import static io.millrace.internal.journal.format.QueueFormat.LENGTH_BYTES;

import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.format.EntryFormat;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.Stretch;
import java.nio.file.Path;
import java.util.UUID;

/** Reads and verifies the entries of one journal file, while a writer may still be appending to it. For one thread. */
public final class EntryReader implements AutoCloseable {
    private final MappedFile file;
    private final int number;
    private final FileHead head;

    /** The offset of the last entry, as Chronicle's header gave it on opening. Reading must reach exactly that offset. */
    private final long lastEntryOffset;

    private int position;
    private int entryPosition = QueueFormat.HEAD_POSITION;
    private long sequence;
    private long clockNanos;
    private long payloadAddress;
    private int payloadBytes;

    EntryReader(MappedFile file, int number, FileHead head) {
        this.file = file;
        this.number = number;
        this.head = head;
        lastEntryOffset = lastDocument();
        position = QueueFormat.HEAD_POSITION + QueueFormat.framedBytes(head.length());
        sequence = head.firstSequence() - 1;
        clockNanos = head.previousClockNanos();
        if (lastEntryOffset != 0 && lastEntryOffset != QueueFormat.HEAD_POSITION && lastEntryOffset < position) {
            throw wrongLastEntryOffset();
        }
    }

    /** Moves to the next entry, or returns false if the file has no more for now. Damage leaves it where it was. */
    public boolean next() {
        while (true) {
            int word = file.word(position);
            if (EntryFormat.isPossibleLength(word)) {
                readEntry(word);
                return true;
            }
            if (word != QueueFormat.UNWRITTEN && word != QueueFormat.END_MARK) {
                skipIndex(word);
            } else if (lastDocument() < position) {
                return false;
            } else if (file.word(position) == word) {
                throw file.reaches((long) position + LENGTH_BYTES)
                        ? damage("the entries stop at byte " + position + ", though the file's header shows more")
                        : cutShort();
            }
        }
    }

    private void readEntry(int entryBytes) {
        int start = bodyStart(entryBytes);
        if (!EntryFormat.isSound(file.buffer(), start, entryBytes)) {
            throw damage("the entry at byte " + position + " fails its checksum");
        }
        if (EntryFormat.sequence(file.buffer(), start) != sequence + 1) {
            throw damage(
                    "the entry at byte " + position + " has the number " + EntryFormat.sequence(file.buffer(), start));
        }
        advance(entryBytes);
        entryPosition = start - LENGTH_BYTES;
        sequence++;
        clockNanos = EntryFormat.clockNanos(file.buffer(), start);
        payloadAddress = EntryFormat.payloadAddress(file.buffer(), start);
        payloadBytes = entryBytes - EntryFormat.HEADER_BYTES;
    }

    private void skipIndex(int word) {
        int indexBytes = QueueFormat.indexBytes(word);

        if (indexBytes < 0 || !QueueFormat.isIndex(file.buffer(), bodyStart(indexBytes))) {
            throw damage("the length of the entry at byte " + position + " is damaged");
        }
        advance(indexBytes);
    }

    private int bodyStart(int bodyBytes) {
        if (!file.reaches((long) position + LENGTH_BYTES + bodyBytes)) {
            throw cutShort();
        }
        return position + LENGTH_BYTES;
    }

    private void advance(int bodyBytes) {
        int next = position + QueueFormat.framedBytes(bodyBytes);
        // Chronicle trusts that offset when it reopens the file, so a wrong one is damage even though no entry is.
        if (position < lastEntryOffset && lastEntryOffset < next) {
            throw wrongLastEntryOffset();
        }
        position = next;
    }

    /** Passes over all entries but the last, unread, if Chronicle's header leads to a sound one. */
    void skipToLast() {
        if (lastEntryOffset > position && hasSoundEntryAt(lastEntryOffset)) {
            position = (int) lastEntryOffset;
            sequence = EntryFormat.sequence(file.buffer(), position + LENGTH_BYTES) - 1;
        }
    }

    /** Moves to the last entry of a stretch, if that is still the one that was indexed. The entries between are not read. */
    void skipToEndOf(Stretch stretch) {
        int start = stretch.lastPosition() + LENGTH_BYTES;
        if (stretch.lastPosition() >= position
                && hasSoundEntryAt(stretch.lastPosition())
                && EntryFormat.sequence(file.buffer(), start) == stretch.lastSequence()
                && EntryFormat.clockNanos(file.buffer(), start) == stretch.lastClockNanos()) {
            position = stretch.lastPosition();
            sequence = stretch.lastSequence() - 1;
            next();
        }
    }

    private boolean hasSoundEntryAt(long offset) {
        if (offset % LENGTH_BYTES != 0 || !file.reaches(offset)) {
            return false;
        }
        int entryBytes = file.word((int) offset);
        return EntryFormat.isPossibleLength(entryBytes)
                && file.reaches(offset + LENGTH_BYTES + entryBytes)
                && EntryFormat.isSound(file.buffer(), (int) offset + LENGTH_BYTES, entryBytes);
    }

    void checkBelongsTo(UUID journalId, long lastSoundSequence) {
        if (!head.journalId().equals(journalId)) {
            String what = "the file belongs to journal " + head.journalId() + ", and the oldest file to " + journalId;
            throw new JournalDamageException(path(), lastSoundSequence, what);
        }
    }

    void checkFollows(long lastSequence) {
        if (head.firstSequence() != lastSequence + 1) {
            String what = "the file starts at entry " + head.firstSequence() + ", but the one before it ends at entry "
                    + lastSequence;
            throw new JournalDamageException(path(), lastSequence, what);
        }
    }

    /** Whether the file takes no more entries, and all have been read. */
    boolean isAtEndMark() {
        return file.word(position) == QueueFormat.END_MARK;
    }

    boolean isInPlace() {
        return file.isInPlace();
    }

    /** Whether another reader stands after the same entry. Where one has only its file's head, that gives the entry's number and clock. */
    boolean isAtSameEntry(EntryReader other) {
        boolean haveBothRead = sequence >= head.firstSequence() && sequence >= other.head.firstSequence();
        return sequence == other.sequence
                && clockNanos == other.clockNanos
                && (!haveBothRead || checksum() == other.checksum());
    }

    private int checksum() {
        return file.word(entryPosition + LENGTH_BYTES);
    }

    Path path() {
        return file.path();
    }

    int number() {
        return number;
    }

    FileHead head() {
        return head;
    }

    /** Describes the part of the file that has been read, given the clock of its first entry. */
    JournalFile describe(long firstClockNanos) {
        return new JournalFile(
                path(), number, head.firstSequence(), sequence, firstClockNanos, clockNanos, entryPosition, position);
    }

    /** The current entry's sequence; at the start, that of the entry before this file. */
    long sequence() {
        return sequence;
    }

    /** The current entry's clock; at the start, that of the entry before this file. */
    long clockNanos() {
        return clockNanos;
    }

    long payloadAddress() {
        return payloadAddress;
    }

    int payloadBytes() {
        return payloadBytes;
    }

    private long lastDocument() {
        return file.buffer().getLongVolatile(QueueFormat.LAST_DOCUMENT_OFFSET);
    }

    private JournalDamageException wrongLastEntryOffset() {
        return damage("the file's header puts its last entry at byte " + lastEntryOffset + ", where none begins");
    }

    private JournalDamageException cutShort() {
        return damage("the file is cut short at byte " + file.buffer().capacity());
    }

    private JournalDamageException damage(String what) {
        return new JournalDamageException(path(), sequence, what);
    }

    @Override
    public void close() {
        payloadAddress = 0;
        payloadBytes = 0;
        file.close();
    }
}
