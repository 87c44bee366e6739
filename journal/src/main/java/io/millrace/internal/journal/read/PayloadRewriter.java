package io.millrace.internal.journal.read;

/** Has a {@link JournalCursor} show what older files hold in the form that the journal's owner uses now. */
public interface PayloadRewriter extends AutoCloseable {
    /** The preamble to show in place of a stored one. */
    byte[] preamble(byte[] stored);

    /** Turns to the file with this stored preamble, and returns whether its payloads are to be rewritten. */
    boolean beginFile(byte[] storedPreamble);

    /** Rewrites a payload of that file, and returns its new length. */
    int rewrite(long address, int bytes);

    /** Where the payload that was last rewritten lies. */
    long address();

    @Override
    void close();
}
