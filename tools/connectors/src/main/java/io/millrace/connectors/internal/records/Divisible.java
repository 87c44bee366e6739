package io.millrace.connectors.internal.records;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Records of a text that can be cut in pieces, each on another thread. The cursor itself stays in charge: it skips the records that a
 * {@link Piece} has found to be plain, and reads all others as usual.
 *
 * <p>A piece starts at any line break, and so may start within quotes. But once one of its records ends where one of the cursor's does,
 * both are between records, and agree from there on.
 */
public interface Divisible {
    /** The offset in the text at which the record in hand ends, or -1 if the cursor has looked beyond that. */
    long endOffset();

    /** The number of the line on which the record in hand ends. */
    long endLine();

    /**
     * Moves on to a later record, as if each had been read.
     *
     * @param end the offset at which it ends
     * @param line the line on which it starts, and ends
     */
    void skipTo(long end, long line) throws IOException;

    /** The offset up to which the stream has been read. */
    long readOffset();

    /** Reads the rest of the text through another stream, which is made from the present one. */
    <T extends InputStream> T divert(Function<InputStream, T> through);

    Piece newPiece();

    /** A cursor over some whole lines. One thread at a time uses it. */
    interface Piece extends Records {
        /** Goes to the start of other lines, on the thread of the main cursor. They start with a line break, which ends line 0. */
        void restart(byte[] text, int from, int to);

        /**
         * Right after a {@link #restart}, cuts the leading records that are so simple that it has a faster way, and moves past them.
         *
         * @param shown gives a view of a record that has been cut
         */
        default void cutSimple(CutLines into, IntFunction<Records> shown) {}

        /** Whether the main cursor would give the record in hand just so, on one line, with no fault and nothing to note. */
        boolean isPlain();

        /** Where the record in hand starts in the text. */
        int startIndex();

        int endIndex();

        /** The number of the line on which the record in hand ends. */
        long endLine();
    }
}
