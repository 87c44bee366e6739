package io.millrace.internal.stage;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Timeline;
import io.millrace.row.Schema;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One place in an {@link OutputQueue}: a copy of a batch, with its place in the order of results. The collector reads its rows and
 * watermarks, which are its <em>items</em>, in turn.
 */
final class QueuedBatch {
    private static final int LEAST_ROWS = 16;

    /** By edge. Each is made when it is first needed. */
    private final @Nullable Batch[] copies;

    private int edge;
    private long event;
    private long round;

    // How many of its rows and of its watermarks have been read.
    private int row;
    private int watermark;

    QueuedBatch(int edges) {
        copies = new Batch[edges];
    }

    /** Makes room for this many rows of an edge. */
    void turnTo(int newEdge, Schema schema, int rows, long newEvent, long newRound) {
        Batch copy = copies[newEdge];
        if (copy == null || copy.timeline().times().length < rows) {
            int capacity = 2 * Integer.highestOneBit(Math.max(LEAST_ROWS, rows) - 1);
            copies[newEdge] = new Batch(schema, capacity, new Timeline(capacity));
        }
        edge = newEdge;
        event = newEvent;
        round = newRound;
        row = 0;
        watermark = 0;
    }

    /** Copies all of a batch's selected rows or none, and likewise its watermarks. Rows need their places only to be merged with others. */
    void fill(Batch from, int rows, int watermarks, boolean withPlaces) {
        Batch copy = batch();
        copy.clearColumns();
        copy.copyRows(0, from, 0, rows);
        copy.selectFirst(rows);
        Timeline given = from.timeline();
        Timeline timeline = copy.timeline();
        timeline.copyRows(0, given, from.selection(), 0, rows, withPlaces);
        timeline.clearWatermarks();
        for (int i = 0, before = 0; i < watermarks; i++) {
            while (before < rows && from.selection()[before] < given.watermarkPosition(i)) {
                before++;
            }
            timeline.addWatermark(before, given.watermark(i), given.watermarkStep(i));
        }
    }

    /** Points its text ids at another thread's dictionary, which has the same ids. */
    void useIdsOf(TextDictionary dictionary) {
        Batch copy = batch();
        for (int i = 0; i < copy.columnCount(); i++) {
            if (copy.loadedColumn(i).dictionary() != null) {
                copy.loadedColumn(i).useIds(dictionary);
            }
        }
    }

    Batch batch() {
        return Objects.requireNonNull(copies[edge]);
    }

    int edge() {
        return edge;
    }

    long event() {
        return event;
    }

    boolean isUnread() {
        return row + watermark == 0;
    }

    boolean isRead() {
        return row == batch().count() && watermark == batch().timeline().watermarkCount();
    }

    boolean isAtWatermark() {
        Timeline timeline = batch().timeline();
        return watermark < timeline.watermarkCount() && timeline.watermarkPosition(watermark) <= row;
    }

    long takeWatermark() {
        return batch().timeline().watermark(watermark++);
    }

    /** Returns the row's position. */
    int takeRow() {
        return row++;
    }

    /** Whether its next item comes before another's. */
    boolean comesBefore(QueuedBatch other) {
        if (round != other.round) {
            return round < other.round;
        }
        long step = step();
        long otherStep = other.step();
        // A watermark shares its step with nothing else.
        if (step != otherStep || isAtWatermark() || other.isAtWatermark()) {
            return step < otherStep;
        }
        Timeline mine = batch().timeline();
        Timeline theirs = other.batch().timeline();
        long time = mine.timerTime(row);
        long otherTime = theirs.timerTime(other.row);
        return time != otherTime ? time < otherTime : mine.origin(row) < theirs.origin(other.row);
    }

    private long step() {
        Timeline timeline = batch().timeline();
        return isAtWatermark() ? timeline.watermarkStep(watermark) : timeline.step(row);
    }
}
