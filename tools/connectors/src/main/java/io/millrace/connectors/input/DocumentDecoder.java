package io.millrace.connectors.input;

import io.millrace.row.RowBuilder;
import java.nio.ByteBuffer;

/**
 * Makes a row of each document of a Chronicle queue, for documents in a layout of your own.
 *
 * <pre>{@code
 * DocumentDecoder ticks = (document, row) -> {
 *     row.set(time, document.getLong()).set(price, document.getLong());
 *     return true;
 * };
 * }</pre>
 */
@FunctionalInterface
public interface DocumentDecoder {
    /**
     * Decodes one document. It is called on one thread at a time, and may be called again for the same document, with which it must do the
     * same. Any exception makes the document a reject.
     *
     * @param document its bytes, little-endian, from the position to the limit. They are valid only until this returns.
     * @param row has the columns that were given with the decoder, all null
     * @return false to pass over a document that is no row, such as a heartbeat
     */
    boolean decode(ByteBuffer document, RowBuilder row);
}
