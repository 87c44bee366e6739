package io.millrace.connectors.internal.chronicle.write;

import io.millrace.connectors.internal.chronicle.FieldNames;
import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.connectors.internal.sink.QueuePosition;
import java.util.Arrays;
import net.openhft.chronicle.wire.BinaryWireCode;

/** The documents that a queue holds beyond a checkpoint, with which the results that come again are compared. */
final class HeldResults implements AutoCloseable {

    private static final byte[] PROVISIONAL_END = provisionalEnd();

    private final QueueCursor cursor;
    private final byte[] firstField;

    /** Whether the document in hand is still to be accounted for. */
    private boolean isPending;

    /** How a result stands to the documents. */
    enum Match {
        /** The queue has it. */
        HELD,
        /** The queue has no more, so this result and all later ones are new. */
        NEW,
        /** The queue has another in its place. */
        DIFFERENT
    }

    /** @param cursor stands at the last document before the results. It is closed with this. */
    HeldResults(QueueCursor cursor, byte[] firstField) {
        this.cursor = cursor;
        this.firstField = firstField;
    }

    private static byte[] provisionalEnd() {
        DocumentBuffer end = new DocumentBuffer();
        markProvisional(end);
        end.end();
        return Arrays.copyOf(end.bytes(), end.length());
    }

    static void markProvisional(DocumentBuffer document) {
        document.put(DocumentBuffer.field(FieldNames.PROVISIONAL)).putBool(true);
    }

    /** Compares the next result. It passes over provisional documents, and those that another program has put in between. */
    Match match(DocumentBuffer result) {
        while (hasMore()) {
            if (Arrays.equals(cursor.bytes(), 0, cursor.length(), result.bytes(), 0, result.length())) {
                isPending = false;
                return Match.HELD;
            }
            if (isFinalResult()) {
                return Match.DIFFERENT;
            }
            isPending = false;
        }
        return Match.NEW;
    }

    /** Moves past so many results, and returns whether the last is the one that a position names, at whatever index. */
    boolean skipTo(long results, QueuePosition position) {
        long passed = 0;
        while (passed < results && cursor.next()) {
            passed += isFinalResult() ? 1 : 0;
        }
        return results > 0 && passed == results && cursor.checksum() == position.checksum();
    }

    /** Whether any document is still to be accounted for. If so, it is in hand. */
    boolean hasMore() {
        isPending = isPending || cursor.next();
        return isPending;
    }

    /** The document in hand. */
    QueueCursor cursor() {
        return cursor;
    }

    private boolean isFinalResult() {
        byte[] bytes = cursor.bytes();
        int length = cursor.length();
        return length > firstField.length
                && Arrays.equals(bytes, 0, firstField.length, firstField, 0, firstField.length)
                && bytes[length - 1] == (byte) BinaryWireCode.PADDING
                && !Arrays.equals(
                        bytes,
                        Math.max(0, length - PROVISIONAL_END.length),
                        length,
                        PROVISIONAL_END,
                        0,
                        PROVISIONAL_END.length);
    }

    @Override
    public void close() {
        cursor.close();
    }
}
