package io.millrace.internal.journal.read;

/** Converts the entries of older files to the current format as a {@link JournalCursor} reads them, such as after a column was widened. */
public interface PayloadRewriter extends AutoCloseable {
    /** The preamble to show in place of a stored one. */
    byte[] preamble(byte[] stored);

    /** Moves to the file with this stored preamble, and returns whether its payloads are to be rewritten. */
    boolean beginFile(byte[] storedPreamble);

    /** Rewrites a payload of that file, and returns its new length. */
    int rewrite(long address, int bytes);

    /** Where the payload that was last rewritten lies. */
    long address();

    @Override
    void close();
}
