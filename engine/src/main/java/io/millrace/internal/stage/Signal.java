package io.millrace.internal.stage;

/** What a {@link RingEvent} tells the stages to do. Only entries are journaled, and only they change any result. */
public enum Signal {
    /** Run a journal entry. */
    ENTRY,
    /** Flush the sinks. */
    FLUSH,
    /** Flush the sinks, and tell them that they have had the results of the journal that the run found. */
    RECOVERED,
    /** Flush the sinks, and tell them that the results to come are of a provisional end. */
    PROVISIONAL,
    /** Flush the sinks, and prepare for the checkpoint that the event carries. */
    BEFORE_BARRIER,
    /** Flush the sinks, and save all state for the checkpoint that the event carries. */
    BARRIER,
    /** Answer the query that the event carries, and flush the sinks. */
    QUERY,
    /** Flush the sinks, and take no more events. */
    STOP
}
