package io.millrace;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.extension.LanePosition;
import io.millrace.internal.entry.ControlEntry;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.LeapRule;
import io.millrace.internal.entry.PendingRows;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.sequencer.LaneIdleTracker;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.time.Nanos;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One ordered input of a source, such as a feed, a file or a partition. It has a watermark and a position of its own. The source's
 * watermark is the least of its lanes', and the source ends with the last of them.
 *
 * <pre>{@code
 * Lane lane = engine.lane(trades, "venue-a").label("the feed of venue A");
 * long offset = lane.position().map(ByteBuffer::getLong).orElse(0L);    // where an earlier run stopped
 * }</pre>
 *
 * <p>{@link Engine#lane} opens it, and the journal keeps it open across restarts until it is {@linkplain #end ended} or the engine is
 * finished. Any thread may use it, but each needs a {@linkplain #writer writer} of its own.
 */
public final class Lane {
    private final Sequencer sequencer;
    private final Source source;
    private final SourceRecord storedSource;
    private final LaneRecord stored;
    private final LaneIdleTracker idleTracker;
    private final int batchRows;
    private final Queue<RowWriter> writers = new ConcurrentLinkedQueue<>();

    Lane(Sequencer sequencer, Source source, SourceRecord storedSource, LaneRecord stored, int batchRows) {
        this.sequencer = sequencer;
        this.source = source;
        this.storedSource = storedSource;
        this.stored = stored;
        this.idleTracker = sequencer.idleTrackers().of(storedSource, stored);
        this.batchRows = batchRows;
    }

    /** The name that the journal knows it by. */
    public String name() {
        return stored.name();
    }

    /**
     * Says what diagnostics and {@link Metrics.Lane#label} are to call this lane. The label lasts for this run, and is not journaled.
     *
     * @param label words that fit inside a sentence, such as {@code the input trades.csv} or {@code partition 3 of kafka://host/trades}
     * @return this lane
     */
    public Lane label(String label) {
        if (label.isBlank()) {
            throw new IllegalArgumentException("The label of the lane '" + name() + "' is blank.");
        }
        sequencer.label(stored, label);
        return this;
    }

    /** A new writer. Take one for each thread, and keep it. */
    public RowWriter writer() {
        return newWriter(null);
    }

    /**
     * A new writer that journals its position with every batch.
     *
     * @param position tells where the input stands; after a restart, {@link #position} gives the last that was journaled
     */
    public RowWriter writer(LanePosition position) {
        return newWriter(position);
    }

    private RowWriter newWriter(@Nullable LanePosition position) {
        String time = source.rules.column();
        int timeColumn = time == null ? -1 : source.schema().column(time).index();
        PendingRows batch = new PendingRows(
                storedSource.index(),
                stored.index(),
                source.node.layout(),
                timeColumn,
                leapRule(),
                batchRows,
                position);
        RowWriter writer = new RowWriter(sequencer, storedSource, stored, idleTracker, batch, timeColumn);
        writers.add(writer);
        return writer;
    }

    private LeapRule leapRule() {
        if (stored.isBounded()) {
            return LeapRule.BELIEVE_ALL;
        }
        if (source.rules.doubtsPastLeaps()) {
            return LeapRule.DOUBT_ALL;
        }
        return source.rules.trustsFuture() ? LeapRule.BELIEVE_ALL : LeapRule.DOUBT_FUTURE;
    }

    /**
     * The last position that was journaled, in this run or an earlier one: where to resume the input.
     *
     * @return a copy, or empty if no writer has journaled one
     */
    public Optional<ByteBuffer> position() {
        return sequencer.locked(stored::position);
    }

    /**
     * Does work during which the lane does not count as {@linkplain EventTime#idle quiet}, though it is sent no rows, such
     * as passing over input that the journal already has. A lane that has been left out is taken back in at the next tick.
     *
     * @param work is run on the calling thread
     */
    public void whileBusy(Runnable work) {
        idleTracker.beginBusy();
        try {
            work.run();
        } finally {
            idleTracker.endBusy();
        }
    }

    /**
     * Has this live lane hold no other of its source back whenever it has had no row for this long. Its next row or watermark takes it back
     * in, and may then be late. Unlike {@link EventTime#idle}, this lets no time run on: while all lanes are left out, the source has the
     * greatest of their watermarks.
     *
     * <p>It lasts for this run, or until the next call. A span of 293 years or more means never, as at the start. The time is counted tick by
     * tick, and not while the lane is {@linkplain #whileBusy busy} or the process stands still. The decision is journaled.
     *
     * @throws IllegalStateException if the lane is bounded
     */
    public void leaveOutAfter(Duration span) {
        requireLive("left out");
        sequencer.leaveOutAfter(idleTracker, Nanos.notNegative("time before a lane is left out", span), source.rules);
    }

    /**
     * Has this live lane forget its watermark and greatest time, so that another feed can take it over. Like a new lane it then holds the
     * source's watermark where that is. Rows that the calling thread has appended are sent first.
     *
     * @throws IllegalStateException if another thread has appended rows and not flushed them
     */
    public void reset() {
        requireLive("reset");
        flushWriters();
        sequencer.publish(stored, new ControlEntry().reset(storedSource.index(), stored.index()), true);
    }

    private void requireLive(String action) {
        if (stored.isBounded()) {
            throw new IllegalStateException(
                    "The lane '" + name() + "' is bounded, and only a live lane can be " + action + ".");
        }
    }

    /** Whether the lane has ended, in this run or an earlier one. */
    public boolean isEnded() {
        return sequencer.locked(stored::isEnded);
    }

    /**
     * Says that the lane will have no more rows, so that it holds nothing back. Rows that the calling thread has
     * appended are sent first.
     *
     * @throws IllegalStateException if another thread has appended rows and not flushed them
     */
    public void end() {
        flushWriters();
        sequencer.end(storedSource, stored);
        // A writer with a position is not looked at again, and thousands of lanes must not keep their batches.
        writers.removeIf(RowWriter::hasPosition);
    }

    void flushWriters() {
        for (RowWriter writer : writers) {
            if (writer.isHeldByAnotherThread()) {
                throw new IllegalStateException(unflushed() + " Call flush on that thread first.");
            }
            writer.flushLeftovers();
        }
    }

    /** Sends the rows that the calling thread has appended, but for those of a writer with a position, which may be in mid-row. */
    void flushOwnWriters() {
        writers.stream()
                .filter(writer -> writer.isHeldByThisThread() && !writer.hasPosition())
                .forEach(RowWriter::flush);
    }

    /** A writer with a position may be in mid-row, and a restart reads again what it has not sent, so it is left. */
    void flushWritersToClose(Consumer<Diagnostic> warnings) {
        for (RowWriter writer : writers) {
            if (writer.hasPosition()) {
                continue;
            }
            if (writer.isHeldByAnotherThread()) {
                warnings.accept(unsent(unflushed()));
            } else if (isEnded() && writer.hasLeftovers()) {
                warnings.accept(unsent("Rows were appended to " + label() + " as it ended."));
            } else {
                writer.flushLeftovers();
            }
        }
    }

    private String unflushed() {
        return "Another thread has appended rows to " + label() + " and not flushed them.";
    }

    private Diagnostic unsent(String what) {
        return Diagnostic.of(
                Diagnostic.Kind.UNSENT_ROWS, source.name(), Message.of("{} They are not in the journal.", what));
    }

    private String label() {
        return sequencer.labelOf(storedSource, stored);
    }
}
