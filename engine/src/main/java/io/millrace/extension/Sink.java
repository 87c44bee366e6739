package io.millrace.extension;

import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import java.io.IOException;

/**
 * Takes the results of a flow, in their fixed order. Other than {@link #force}, the engine calls one method at a time,
 * though not always from the same thread. Whatever a method throws stops the engine and reaches its caller. A sink may
 * not publish to the engine that calls it.
 *
 * <p>A sink's results are numbered from 0, and come out the same after a restart. A plain callback is given again those
 * since the last checkpoint. To have each exactly once, store results with their count, and return that from {@link
 * #open}; or return a position from {@link #checkpoint}, and go back to it in {@code open}.
 *
 * <p>Each row of a {@link RowBatch} is one result. If {@link #accept} throws, none of its batch counts as taken, but {@code open} may still
 * say that it holds some: the first batch then begins with the first result that it lacks.
 *
 * @param <T> {@link Row}, {@link RowBatch}, or {@link Reject} for unreadable input
 */
@FunctionalInterface
public interface Sink<T> {
    /**
     * Called once as the engine starts, before any result.
     *
     * @param checkpointed where this sink stood at the checkpoint that the engine starts from
     * @return the number of the first result to give it, which is how many it holds. Fewer than at the checkpoint, or
     *     more than the journal can give, stops the engine.
     */
    default long open(SinkPosition checkpointed) throws IOException {
        return checkpointed.results();
    }

    /** Takes one result, or a batch of them. A {@link Row} or a batch is valid only until this returns. */
    void accept(T result) throws IOException;

    /** Called when the engine has caught up with its input, if there were results since the last call. */
    default void flush() throws IOException {}

    /**
     * Called once, when the sink has been given, and has flushed, all results of the journal that the engine started with. In a new run or
     * a replay that is at once. If the sink holds more than those results, it should cut the rest if {@link SinkPosition#mayRetract} allows
     * that. Otherwise the job has changed, and it should throw.
     */
    default void recovered() throws IOException {}

    /**
     * Called at most once, after a flush: the results that follow come from a {@linkplain io.millrace.Engine#beginProvisionalEnd
     * provisional end}, which the next start takes back. A sink that counts its results must leave these out of the count that {@link
     * #open} returns. One that goes back to a position needs to do nothing.
     */
    default void beginProvisional() throws IOException {}

    /**
     * Called at most once, after a flush: the input has been {@linkplain io.millrace.Engine#finish finished}, and no result follows. It
     * comes before the checkpoint that says so, which makes it the moment to publish a file. After a restart it comes again, and then
     * before {@link #recovered}.
     */
    default void endOfResults() throws IOException {}

    /**
     * Called for each checkpoint, after all results so far have been flushed.
     *
     * @return the sink's position in any form, such as a file's length, which {@link #open} gets back as {@link SinkPosition#bytes}
     */
    default byte[] checkpoint() throws IOException {
        return new byte[0];
    }

    /**
     * Makes durable all results before the last {@link #checkpoint}, which counts only once this has returned. It is
     * called on another thread, while results go on.
     */
    default void force() throws IOException {}

    /** Called once as the engine stops, for whatever reason, if {@link #open} returned. */
    default void close() throws IOException {}
}
