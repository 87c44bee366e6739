package io.millrace.diagnostic;

/** A failure or a warning whose words may advise settings. */
public interface Explained {
    /** What happened, where, and what to do. */
    Message message();
}
