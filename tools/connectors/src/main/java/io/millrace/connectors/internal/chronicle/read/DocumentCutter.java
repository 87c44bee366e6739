package io.millrace.connectors.internal.chronicle.read;

import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.row.ColumnType;
import java.util.HexFormat;

/** Cuts documents into cells. One thread at a time uses it. */
interface DocumentCutter {
    /** The cells of the last document. */
    CellTexts cells();

    /**
     * Cuts the document in a cursor's hand.
     *
     * @return false if it is to be passed over
     * @throws UnreadableDocumentException if it is to be rejected
     */
    boolean cut(QueueCursor document);

    /** The document as a reject shows it. Allocates. */
    default String describe(QueueCursor document) {
        int shown = Math.min(document.length(), ColumnType.MAX_TEXT_BYTES / 2);
        return HexFormat.of().formatHex(document.bytes(), 0, shown) + (shown < document.length() ? "..." : "");
    }

    /** Says why a document is no row, in words that follow "the row". */
    final class UnreadableDocumentException extends RuntimeException {
        private static final long serialVersionUID = 1;

        UnreadableDocumentException(String fault) {
            super(fault, null, false, false);
        }
    }
}
