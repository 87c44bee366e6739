package io.millrace.internal.operator;

/**
 * Lets the copies of one operator on different workers exchange a few numbers that only rise, each under a <em>topic</em>. Memory
 * that was written before a number was announced can be read once it has been awaited.
 *
 * <p>A worker may wait only for what another announces during an earlier entry than the current one. Within one entry the other may be
 * waiting for the collector, and the collector for this worker.
 */
public interface PeerChannel {
    /** The topics are the numbers below this. */
    int TOPICS = 3;

    /** By how many entries one worker can be ahead of another. */
    int mostLeadEntries();

    void announce(int topic, long number);

    /** Waits until a worker has announced a number or a greater one, and returns that. It throws if the engine fails first. */
    long await(int worker, int topic, long least);
}
