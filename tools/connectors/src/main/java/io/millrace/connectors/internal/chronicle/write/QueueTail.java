package io.millrace.connectors.internal.chronicle.write;

import io.millrace.internal.journal.format.QueueFormat;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueStore;
import net.openhft.chronicle.wire.Wires;

/**
 * Looks at the end of a queue's newest file, of which a loss of power may have kept only some pages. Chronicle would append after such
 * a gap, where no tailer ever comes. So the file is sealed at the gap, and tailers go on to the next.
 */
final class QueueTail {
    private static final int SECTOR_BYTES = 512;

    private QueueTail() {}

    /**
     * Returns whether the file is sealed, as it now is if its end was damaged. It leaves every whole document that a tailer can reach.
     *
     * @param soundOffset where a document lies that is known to be on the disk, or 0
     * @param firstField how the results begin
     */
    static boolean sealIfDamaged(SingleChronicleQueueStore store, long soundOffset, byte[] firstField) {
        Bytes<?> file = store.bytes();
        try {
            long last = soundOffset;
            long end = soundOffset;
            int word = file.readVolatileInt(end);
            for (; Wires.isReady(word) && !isTorn(file, end, word, firstField); word = file.readVolatileInt(end)) {
                last = Wires.isData(word) ? end : last;
                end += QueueFormat.framedBytes(Wires.lengthOf(word));
            }
            // A document that another program appends meanwhile has its length before it has a place in the header.
            boolean hasGap = store.writePosition() >= end && file.readVolatileInt(end) == word;
            if (hasGap || Wires.isReady(word)) {
                file.writeOrderedInt(end, Wires.END_OF_DATA);
                file.writeOrderedLong(QueueFormat.LAST_DOCUMENT_OFFSET + Long.BYTES, 0);
                file.writeOrderedLong(QueueFormat.LAST_DOCUMENT_OFFSET, last);
                return true;
            }
            return word == Wires.END_OF_DATA;
        } finally {
            file.releaseLast();
        }
    }

    /** Whether a document begins as a result does, and is zero from the start of its last sector. */
    private static boolean isTorn(Bytes<?> file, long offset, int word, byte[] firstField) {
        long body = offset + Integer.BYTES;
        long end = body + Wires.lengthOf(word);
        long lastSector = (end - 1) & -SECTOR_BYTES;
        if (!Wires.isData(word) || lastSector < body) {
            return false;
        }
        for (long at = lastSector; at < end; at++) {
            if (file.readByte(at) != 0) {
                return false;
            }
        }
        for (int i = 0; i < firstField.length && body + i < lastSector; i++) {
            if (file.readByte(body + i) != firstField[i]) {
                return false;
            }
        }
        return true;
    }
}
