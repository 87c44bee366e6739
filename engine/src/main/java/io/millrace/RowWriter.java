package io.millrace;

import io.millrace.error.MillraceException;
import io.millrace.extension.Reject;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.entry.ControlEntry;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.PendingRows;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.sequencer.LaneIdleTracker;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.time.Nanos;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Fills rows in place and sends them to one lane. It belongs to one thread at a time, and allocates nothing for a row.
 *
 * <p>Set the columns, then {@link #publish} to send the row now, or {@link #append} to send it with others. When {@code
 * publish} or {@code flush} returns, the rows are journaled. Both wait while the engine is too far behind, and throw
 * {@link MillraceException} if it has failed.
 *
 * <p>Get one from {@link Engine#writer} or {@link Lane#writer()}. It needs no closing, and is valid until its lane ends or the engine stops.
 *
 * <pre>{@code
 * RowWriter writer = engine.writer(trades);
 * writer.set(TIME, epochNanos).set(SYMBOL, "TCS").set(SIZE, 100).publish();
 * }</pre>
 */
public final class RowWriter implements RowBuilder {
    private final Sequencer sequencer;
    private final SourceRecord source;
    private final LaneRecord lane;
    private final LaneIdleTracker idleTracker;
    private final PendingRows batch;
    private final RowFiller row;

    /** The index of the column with the event time, or -1. */
    private final int timeColumn;

    private final long[] times;

    /** For each column. */
    private final CheckedSymbols[] checkedSymbols;

    private final byte[] text = new byte[ColumnType.MAX_TEXT_BYTES];
    private final ControlEntry notice = new ControlEntry();

    /** Whether it has told the idle tracker that it has something to send. */
    private boolean waiting;

    /** A complete row at a position below this neither begins the batch nor fills it, and so needs only counting. */
    private int shortPathEnd;

    /** The thread that has left something in the batch, if one has. */
    private final AtomicReference<@Nullable Thread> holder = new AtomicReference<>();

    RowWriter(
            Sequencer sequencer,
            SourceRecord source,
            LaneRecord lane,
            LaneIdleTracker idleTracker,
            PendingRows batch,
            int timeColumn) {
        this.sequencer = sequencer;
        this.source = source;
        this.lane = lane;
        this.idleTracker = idleTracker;
        this.batch = batch;
        this.row = batch.row();
        this.timeColumn = timeColumn;
        this.checkedSymbols = new CheckedSymbols[row.batch().columnCount()];
        Arrays.setAll(checkedSymbols, column -> new CheckedSymbols(sequencer));
        this.times = row.batch().column(Math.max(0, timeColumn)).words();
    }

    /**
     * Ends the row and adds it to the batch, which is sent if that fills it. Rows take their place in the journal when
     * they are sent, so where order between writers matters, flush one before turning to the next.
     *
     * @throws IllegalArgumentException if the row has no event time
     */
    public void append() {
        int position = row.position();
        if (position < shortPathEnd && times[position] != Nanos.END && row.moveOnIfComplete()) {
            return;
        }
        beginBatch();
        endRow();
        shortPathEnd = batch.shortPathEnd();
        sendIfFull();
    }

    /**
     * Appends many rows from arrays, as if each had been set and {@linkplain #append() appended}. All are checked before any
     * is taken. A writer {@linkplain Lane#writer(LanePosition) with a position} sends them at once, under the position that it
     * has now, so they must fit one batch.
     *
     * @param offset the index of the first row in the arrays
     * @throws IllegalArgumentException if a value does not fit its column
     * @throws IllegalStateException if a row is being filled
     */
    public void append(ColumnArrays arrays, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, Integer.MAX_VALUE);
        if (!row.isEmpty()) {
            throw new IllegalStateException("A row is being filled. Append or discard it before appending arrays.");
        }
        makeRoom();
        if (hasPosition() && count > batch.room()) {
            throw new IllegalArgumentException(
                    "A writer with a position takes rows one batch at a time, and this one has room for " + batch.room()
                            + ", not " + count + ". Append fewer, or raise batchRows.");
        }
        if (count > 0 && count <= batch.room()) {
            arrays.checkAndCopy(
                    source.layout(), timeColumn, checkedSymbols, offset, count, row.batch(), batch.rowCount());
            beginBatch();
            arrays.copyNulls(offset, count, row.batch(), batch.rowCount());
            endRows(count);
            return;
        }
        arrays.check(source.layout(), timeColumn, sequencer, offset, offset + count);
        for (int done = 0; done < count; ) {
            beginBatch();
            int rows = Math.min(count - done, batch.room());
            arrays.copy(offset + done, rows, row.batch(), batch.rowCount());
            endRows(rows);
            done += rows;
        }
    }

    /** How many rows the batch has room for, which is the most that a writer with a position takes from arrays in one call. */
    public int room() {
        return batch.room();
    }

    private void endRows(int rows) {
        batch.endRows(rows);
        setWaiting(true);
        if (batch.isFull() || hasPosition()) {
            send(true);
        }
    }

    /**
     * Ends the row and sends it now, with any appended before it. If this throws, the row is still being filled.
     *
     * @throws IllegalArgumentException if the row has no event time
     */
    public void publish() {
        publish(true);
    }

    /**
     * Publishes the row only if that needs no waiting.
     *
     * @return false if nothing was journaled. The row is then still being filled: try again, or {@link #discard} it.
     */
    public boolean tryPublish() {
        return publish(false);
    }

    private boolean publish(boolean wait) {
        endRow();
        boolean sent = false;
        try {
            sent = send(wait);
        } finally {
            if (!sent) {
                batch.reopenRow();
            }
        }
        return sent;
    }

    /** Sends what has been appended or rejected, if anything has. */
    public void flush() {
        if (batch.size() > 0) {
            send(true);
        }
    }

    /**
     * Flushes, and journals the writer's {@linkplain Lane#writer(LanePosition) position} even if no row is waiting. Use it after skipping
     * input. A position alone does not count as activity for {@link EventTime#idle}.
     */
    public void flushPosition() {
        if (batch.size() > 0 || hasPosition()) {
            send(true);
        }
    }

    /**
     * Flushes, and then promises that the lane's later rows are no older than this time, as a feed's heartbeat does. It
     * raises the lane's watermark if that is lower. Neither the out-of-order bound nor {@link EventTime#maxAhead} applies,
     * and with {@linkplain EventTime#ingest ingest time} it has no effect.
     *
     * @throws IllegalArgumentException for {@code Long.MAX_VALUE}; end the lane instead
     */
    public void advanceWatermark(long epochNanos) {
        if (epochNanos == Nanos.END) {
            throw new IllegalArgumentException(
                    "A watermark must be before the end of time. To say that no more rows will come, end the lane.");
        }
        flush();
        setWaiting(true);
        try {
            sequencer.publish(lane, notice.watermark(source.index(), lane.index(), epochNanos), true);
        } finally {
            setWaiting(false);
        }
    }

    /** Forgets the row that is being filled. */
    public void discard() {
        batch.discardRow();
        setWaiting(batch.size() > 0);
    }

    /**
     * Forgets the row that is being filled, and adds to the batch a piece of input that could not be read. It is
     * journaled, counted, and given to the source's {@linkplain Source#rejectsTo sink for rejects}. Text beyond 262,144
     * characters is cut.
     */
    public void reject(Reject reject) {
        beginBatch();
        makeRoom();
        batch.discardRow();
        batch.add(reject);
        shortPathEnd = 0;
        setWaiting(true);
        sendIfFull();
    }

    private void endRow() {
        if (timeColumn >= 0 && (!row.isSet(timeColumn) || times[batch.rowCount()] == Nanos.END)) {
            throw noTime(schema().columns().get(timeColumn));
        }
        makeRoom();
        batch.endRow();
        setWaiting(true);
    }

    static IllegalArgumentException noTime(Column column) {
        return new IllegalArgumentException(
                "A row needs a time, before the end of time, in column '" + column.name() + "'.");
    }

    /** A batch stays full only when sending it threw. Its position would now be a row ahead, so it cannot be kept. */
    private void makeRoom() {
        if (batch.isFull()) {
            throw new IllegalStateException("The last batch could not be sent. Call flush before writing more.");
        }
    }

    /** Refuses a batch that could never be sent at its first row, and not when it is full. */
    private void beginBatch() {
        if (batch.size() == 0) {
            sequencer.checkWritable(lane);
            holder.setRelease(Thread.currentThread());
        }
    }

    private void sendIfFull() {
        if (batch.isFull()) {
            send(true);
        }
    }

    private boolean send(boolean wait) {
        shortPathEnd = 0;
        batch.notePosition();
        if (!sequencer.publish(lane, batch, wait)) {
            return false;
        }
        batch.clear();
        setWaiting(false);
        if (holder.getPlain() != null) {
            holder.setRelease(null);
        }
        return true;
    }

    private void setWaiting(boolean now) {
        if (now != waiting) {
            waiting = now;
            if (now) {
                idleTracker.beginWait();
            } else {
                idleTracker.endWait();
            }
        }
    }

    boolean hasPosition() {
        return batch.hasPosition();
    }

    /** Whether a thread that is still alive, other than the caller's, has rows waiting here. */
    boolean isHeldByAnotherThread() {
        Thread thread = holder.get();
        return thread != null && !thread.equals(Thread.currentThread()) && thread.isAlive();
    }

    boolean isHeldByThisThread() {
        return Thread.currentThread().equals(holder.get());
    }

    boolean hasLeftovers() {
        return holder.get() != null;
    }

    /** Sends the rows that the calling thread, or one that has ended, left here. */
    void flushLeftovers() {
        if (hasLeftovers() && !isHeldByAnotherThread()) {
            flush();
        }
    }

    @Override
    public Schema schema() {
        return row.schema();
    }

    @Override
    public RowWriter set(TimestampColumn column, long epochNanos) {
        row.set(column, epochNanos);
        return this;
    }

    @Override
    public RowWriter set(Int64Column column, long value) {
        row.set(column, value);
        return this;
    }

    @Override
    public RowWriter set(Float64Column column, double value) {
        row.set(column, value);
        return this;
    }

    @Override
    public RowWriter set(BoolColumn column, boolean value) {
        row.set(column, value);
        return this;
    }

    @Override
    public RowWriter set(DecimalColumn column, long unscaled) {
        row.set(column, unscaled);
        return this;
    }

    @Override
    public RowWriter set(DecimalColumn column, Decimal value) {
        row.set(column, value);
        return this;
    }

    @Override
    public RowWriter set(DecimalColumn column, BigDecimal value) {
        row.set(column, value);
        return this;
    }

    @Override
    public RowWriter set(TextColumn column, CharSequence text) {
        row.set(column, text);
        return this;
    }

    @Override
    public RowWriter set(TextColumn column, byte[] utf8, int offset, int length) {
        row.set(column, utf8, offset, length);
        return this;
    }

    /**
     * Sets text by its handle.
     *
     * @throws IllegalArgumentException if the symbol is of another engine, or too long for the column
     */
    public RowWriter set(TextColumn column, Symbol symbol) {
        row.setId(column, symbol.idFor(sequencer, column));
        return this;
    }

    /** Sets text from its UTF-8 bytes at an index of a buffer, whose position it leaves as it is. */
    public RowWriter set(TextColumn column, ByteBuffer utf8, int index, int length) {
        Objects.checkFromIndexSize(index, length, utf8.limit());
        byte[] bytes = roomFor(length);
        utf8.get(index, bytes, 0, length);
        return set(column, bytes, 0, length);
    }

    /** Sets text from its UTF-8 bytes at an index of an Agrona buffer, such as one that Aeron gives. */
    public RowWriter set(TextColumn column, DirectBuffer utf8, int index, int length) {
        Objects.checkFromIndexSize(index, length, utf8.capacity());
        byte[] bytes = roomFor(length);
        utf8.getBytes(index, bytes, 0, length);
        return set(column, bytes, 0, length);
    }

    /** Text that fits no column is copied too, for the error to show. */
    private byte[] roomFor(int length) {
        return length <= text.length ? text : new byte[length];
    }

    @Override
    public RowWriter setNull(Column column) {
        row.setNull(column);
        return this;
    }

    @Override
    public RowWriter copy(Column column, Row from, Column fromColumn) {
        row.copy(column, from, fromColumn);
        return this;
    }
}
