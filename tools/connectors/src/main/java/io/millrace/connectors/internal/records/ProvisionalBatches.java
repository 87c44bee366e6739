package io.millrace.connectors.internal.records;

/** A reader whose last batches and end may be taken back, as those of a followed run are if that reads a pipe. */
public interface ProvisionalBatches {
    /** Whether that goes for the batch in hand, or for the end if it has been reached. */
    boolean isProvisional();
}
