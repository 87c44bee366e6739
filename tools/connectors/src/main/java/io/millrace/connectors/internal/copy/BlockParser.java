package io.millrace.connectors.internal.copy;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.parse.EpochUnit;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.CellBlock;
import io.millrace.connectors.internal.table.TimeBounds;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of many records at once, a column at a time. It gives what a {@link RowCopier} would, and marks as odd each record of which it is
 * not sure. It has parsers of its own, so it can run on another thread.
 *
 * <p>Parsers learn how an input is spelled from its first values, such as the unit of its times. So a block counts only if it was parsed
 * with all that the copier knows now, and taught its own parsers nothing more.
 */
public final class BlockParser {
    /** Odd records make short runs, and a writer sends each run alone. With more than one in this many, a block is not worth taking. */
    private static final int RECORDS_FOR_AN_ODD_ONE = 16;

    private final RowCopier copier;
    private final Layout layout;
    private final TimeParser times;
    private final CellCopier[] copiers;
    private final int timeCell;
    private final int dateCell;
    private RowBlock rows;
    private int[] starts = {};
    private int[] ends = {};
    private int[] dateStarts = {};
    private int[] dateEnds = {};
    private long taught;
    private boolean isUsable;

    BlockParser(RowCopier copier, Layout layout, CellCopier[] copiers) {
        this.copier = copier;
        this.layout = layout;
        this.copiers = copiers;
        times = layout.newTimeParser();
        timeCell = layout.cell(Role.TIME);
        dateCell = layout.roles().dateCell();
        rows = copier.newBlock(0);
    }

    /** The cells that it reads. */
    public IntStream cells() {
        return IntStream.concat(
                        IntStream.of(timeCell, dateCell), Stream.of(copiers).mapToInt(each -> each.cell))
                .filter(cell -> cell != NO_CELL)
                .distinct();
    }

    /** Takes over what the copier has learnt. It is called on the copier's thread, before each {@link #parse}. */
    public void catchUp() {
        times.learnFrom(layout.timeParser());
        for (int i = 0; i < copiers.length; i++) {
            copiers[i].learnFrom(copier.copiers[i]);
        }
        taught = learnt(times, copiers);
    }

    /** Whether the copier has learnt more since {@link #catchUp}. It is called on the copier's thread. */
    public boolean isBehind() {
        return taught != learnt(layout.timeParser(), copier.copiers);
    }

    private static long learnt(TimeParser times, CellCopier[] copiers) {
        long ofCells = 0;
        for (CellCopier each : copiers) {
            ofCells += each.learnt();
        }
        return (ofCells << Integer.SIZE) + times.learnt();
    }

    public void parse(CellBlock cells) {
        int count = cells.count();
        if (count > starts.length) {
            reserve(count + count / 4);
        }
        readTimes(cells, rows.times);
        if (classify(cells) > 0) {
            for (CellCopier each : copiers) {
                each.copyAll(cells, rows);
            }
        }
        int odd = 0;
        for (int record = 0; record < count; record++) {
            odd += rows.outcomes[record] == RowBlock.ODD ? 1 : 0;
        }
        isUsable = odd <= 1 + count / RECORDS_FOR_AN_ODD_ONE && learnt(times, copiers) == taught;
    }

    /** The rows of the last {@link #parse}, or null if its records are to be read one by one. */
    public @Nullable RowBlock rows() {
        return isUsable ? rows : null;
    }

    private void reserve(int records) {
        rows = copier.newBlock(records);
        starts = new int[records];
        ends = new int[records];
        dateStarts = new int[dateCell == NO_CELL ? 0 : records];
        dateEnds = new int[dateStarts.length];
    }

    /** Sorts the records by their times, and returns how many may be rows. */
    private int classify(CellBlock cells) {
        boolean mayLackTime = timeCell == NO_CELL && !copier.needsTime();
        TimeBounds bounds = layout.range();
        int inside = 0;
        for (int record = 0; record < cells.count(); record++) {
            long time = rows.times[record];
            if (cells.isOdd(record) || (time == UNREADABLE && !mayLackTime)) {
                rows.outcomes[record] = RowBlock.ODD;
            } else if (!bounds.contains(time)) {
                rows.outcomes[record] = RowBlock.OUTSIDE;
            } else {
                rows.outcomes[record] = RowBlock.ROW;
                inside++;
            }
        }
        return inside;
    }

    private void readTimes(CellBlock cells, long[] into) {
        int count = cells.count();
        ColumnType type = timeCell == NO_CELL ? null : cells.valueType(timeCell);
        if (timeCell == NO_CELL) {
            Arrays.fill(into, 0, count, UNREADABLE);
        } else if (type == null && dateCell == NO_CELL) {
            byte[] bytes = cells.texts(timeCell, starts, ends);
            for (int record = 0; record < count; record++) {
                into[record] = times.parse(bytes, starts[record], ends[record]);
            }
        } else if (type == null) {
            parseWithDates(cells, into);
        } else if (!cells.values(timeCell, into) || !convertTimes(type, into, count)) {
            readEachTime(cells, into);
        }
    }

    @SuppressWarnings("ReferenceEquality") // The parser takes a time and its date from one array.
    private void parseWithDates(CellBlock cells, long[] into) {
        byte[] bytes = cells.texts(timeCell, starts, ends);
        if (cells.texts(dateCell, dateStarts, dateEnds) != bytes) {
            readEachTime(cells, into);
            return;
        }
        for (int record = 0; record < cells.count(); record++) {
            into[record] = times.parse(bytes, starts[record], ends[record], dateStarts[record], dateEnds[record]);
        }
    }

    /** Returns false unless each value is plainly a time. */
    private boolean convertTimes(ColumnType type, long[] values, int count) {
        boolean isEpoch = type.family() == Family.INT64;
        if (!isEpoch && type.family() != Family.TIMESTAMP) {
            return false;
        }
        for (int record = 0; (isEpoch || dateCell != NO_CELL) && record < count; record++) {
            if (isEpoch
                    ? (values[record] = times.ofEpoch(values[record])) == UNREADABLE
                    : !EpochUnit.NANOSECONDS.isPlausible(values[record])) {
                return false;
            }
        }
        return true;
    }

    private void readEachTime(CellBlock cells, long[] into) {
        for (int record = 0; record < cells.count(); record++) {
            into[record] = cells.isOdd(record) ? UNREADABLE : layout.time(cells.record(record), times);
        }
    }
}
