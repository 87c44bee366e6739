package io.millrace.internal.journal;

/** A journal could not be opened, read or written. The message says what happened, where, and what to do. */
public class JournalException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public JournalException(String message) {
        super(message);
    }

    public JournalException(String message, Throwable cause) {
        super(message, cause);
    }

    public static JournalException cannot(String action, Object where, Throwable cause) {
        return new JournalException(
                "Cannot " + action + " " + where + " (" + cause
                        + "). Check the disk and the permissions, then run again.",
                cause);
    }
}
