package io.millrace.internal.entry;

import io.millrace.extension.LanePosition;
import io.millrace.extension.Reject;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows and rejects that one writer has gathered for its next entry, and the row that it is filling. */
public final class PendingRows implements PendingEntry {
    /** Keeps a batch within the processor's caches, whatever the number of rows asked for. */
    private static final int MAX_WORDS = 32 << 10;

    private static final int MAX_TEXT_BYTES = 256 << 10;
    private static final int MAX_REJECT_BYTES = 64 << 10;

    /** With the text and the rejects that a batch may have before, this still fits an entry. */
    private static final int MAX_ARRAY_BYTES = 2 << 20;

    private final int source;
    private final int lane;
    private final LeapRule leapRule;
    private final int capacity;
    private final int mostAtOnce;
    private final RowFiller filler;
    private final RowsEncoder encoder;
    private final long @Nullable [] eventTimes;

    /** The pools of the text columns, if their texts of over 16 bytes could pass the limit before the rows do. */
    private final TextPool @Nullable [] widePools;

    private final ByteArrayOutputStream rejects = new ByteArrayOutputStream(0);
    private final @Nullable LanePosition positionSource;
    private final ByteBuffer position;
    private int rejectCount;
    private int rejectBytes;

    /** How many rows and rejects make it full: fewer than the capacity once it has too much text. */
    private int limit;

    /** {@code timeColumn} is the index of the event-time column, or -1. */
    public PendingRows(
            int source,
            int lane,
            RowLayout layout,
            int timeColumn,
            LeapRule leapRule,
            int maxRows,
            @Nullable LanePosition positionSource) {
        this.source = source;
        this.lane = lane;
        this.leapRule = leapRule;
        this.positionSource = positionSource;

        int columns = layout.schema().columns().size();
        capacity = Math.min(maxRows, Math.min(PackedRows.MAX_ROWS, MAX_WORDS / columns));
        limit = capacity;
        mostAtOnce = Math.max(1, MAX_ARRAY_BYTES / layout.rowBytes());
        filler = new RowFiller(layout, capacity + 1);
        encoder = new RowsEncoder(filler.batch(), timeColumn);
        eventTimes = timeColumn < 0 ? null : filler.batch().column(timeColumn).words();
        Stream<Vector> texts =
                IntStream.range(0, columns).mapToObj(filler.batch()::column).filter(Vector::isText);
        boolean mayPassLimit = (long) capacity * layout.rowBytes() > MAX_TEXT_BYTES;
        widePools = mayPassLimit ? texts.map(Vector::pool).toArray(TextPool[]::new) : null;
        position = ByteBuffer.allocate(positionSource == null ? 0 : LanePosition.MAX_BYTES);
    }

    /** The row that is being filled. */
    public RowFiller row() {
        return filler;
    }

    /** How many rows it has, which is the position of the next. */
    public int rowCount() {
        return filler.position();
    }

    /** Adds the row that is being filled to the batch, which must not be full. */
    public void endRow() {
        filler.end();
        filler.begin(rowCount() + 1);
        if (widePools != null) {
            limitText(widePools);
        }
    }

    private void limitText(TextPool[] pools) {
        long bytes = 0;
        for (TextPool pool : pools) {
            bytes += pool.bytes();
        }
        if (bytes >= MAX_TEXT_BYTES) {
            limit = size();
        }
    }

    /** Adds rows that the caller has written straight into the vectors, where there was {@link #room}. */
    public void endRows(int rows) {
        filler.begin(rowCount() + rows);
        if (widePools != null) {
            limitText(widePools);
        }
    }

    /** Undoes {@link #endRow}. */
    public void reopenRow() {
        filler.reopen(rowCount() - 1);
        limit = capacity;
    }

    public void discardRow() {
        filler.begin(rowCount());
    }

    public void add(Reject reject) {
        rejects.writeBytes(Rejects.encode(reject));
        rejectBytes = rejects.size();
        rejectCount++;
        if (rejectBytes >= MAX_REJECT_BYTES) {
            limit = size();
        }
    }

    /** The number of rows and rejects. */
    public int size() {
        return rowCount() + rejectCount;
    }

    /** How many more rows it takes at once, however long their texts are. */
    public int room() {
        return Math.min(limit - size(), mostAtOnce);
    }

    /** Rows at the positions below this cannot fill it, until it takes a reject. They may be ended in its {@link #row} alone. */
    public int shortPathEnd() {
        return widePools == null ? limit - rejectCount - 1 : 0;
    }

    public boolean isFull() {
        return size() >= limit;
    }

    public boolean hasPosition() {
        return positionSource != null;
    }

    /** Asks for the position, which is to be done just before the batch is sent. */
    public void notePosition() {
        if (positionSource != null) {
            positionSource.write(position.clear());
        }
    }

    /** Empties the batch, and keeps the row that is being filled. */
    public void clear() {
        filler.moveToFront();
        limit = capacity;
        if (rejectCount > 0) {
            rejects.reset();
            rejectCount = 0;
            rejectBytes = 0;
        }
    }

    @Override
    public int measure(SymbolTable symbols) {
        return Entry.HEADER_BYTES + encoder.measure(rowCount(), symbols) + rejectBytes + position.position();
    }

    @Override
    public long @Nullable [] eventTimes() {
        return eventTimes;
    }

    @Override
    public void copyTo(long address, SymbolTable symbols) {
        int flags = Entry.PACKED_FLAG
                | leapRule.flag
                | (hasPosition() ? Entry.POSITION_FLAG : 0)
                | (symbols.takeIdsAreNew() ? Entry.NEW_IDS_FLAG : 0);
        Entry.putHeader(address, EntryType.ROWS, flags, source, lane, rowCount(), rejectBytes);
        long at = encoder.write(rowCount(), symbols, address + Entry.HEADER_BYTES);
        if (rejectBytes > 0) {
            Memory.copy(rejects.toByteArray(), 0, at, rejectBytes);
        }
        if (hasPosition()) {
            Memory.copy(position.array(), 0, at + rejectBytes, position.position());
        }
    }
}
