package io.millrace.jobs;

/**
 * How far a job has come.
 *
 * @param phase what it is doing
 * @param rows how many rows it has taken, while it is reading
 * @param readBytes how much of its inputs it has read by then
 * @param totalBytes their size, or 0 if a feed or a journal is among them
 */
public record JobProgress(Phase phase, long rows, long readBytes, long totalBytes) {
    /** What a job is doing. */
    public enum Phase {
        /** It waits for another run to leave its directory. */
        STANDING_BY,

        /** It waits for the first row of a feed. */
        WAITING,
        /** It looks through its files for their columns' types. */
        SCANNING,
        /** It restores its state, and catches up with its journal. */
        RECOVERING,
        /** It runs an earlier run's journal. */
        REPLAYING,
        /** It takes input. */
        READING,
        /** It writes its last results and checkpoint. */
        STOPPING
    }
}
