package io.millrace.internal.batch;

import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The event times and kinds of the rows of a {@link Batch}, and the watermarks between them. Batches that differ only in their
 * columns or their selection share one.
 *
 * <p>A row's place in the one order of all results is its step, the time of the timer that gave it, and its origin. A
 * watermark has a step too. {@code ResultOrder} says what they mean.
 */
public final class Timeline {
    /** Fewer rows than this are quicker to copy one by one. */
    private static final int FEW_ROWS = 4;

    private static final Kind[] KINDS = Kind.values();
    private static final byte[] ALL_RESULTS = new byte[Batch.MAX_ROWS];
    private static final long[] ZEROES = new long[Batch.MAX_ROWS];

    // A step that is counted from one batch: | position (11 bits) | watermark's number (20) | steps within the event
    // (32) |
    private static final int EVENT_SHIFT = 32;
    private static final int NUMBER_BITS = 20;
    private static final int ROW_NUMBER = (1 << NUMBER_BITS) - 1;
    private static final long[] ROW_STEPS =
            IntStream.range(0, Batch.MAX_ROWS).mapToLong(Timeline::stepOfRow).toArray();

    private long[] times = ZEROES;
    private byte[] kinds = ALL_RESULTS;
    private long[] steps = ROW_STEPS;
    private long[] timerTimes = ZEROES;
    private long[] origins = ZEROES;
    private Lead lead = Lead.UNKNOWN;

    // The least and the greatest time of a range of positions, which has all rows. Only a source knows them.
    private int rangeFrom;
    private int rangeTo;
    private long leastTime = Nanos.BEGINNING;
    private long greatestTime = Nanos.END;

    // The first n positions by time and then arrival. Only a source may know them.
    private char[] timeOrder = {};
    private int orderedRows;

    private int watermarkCount;
    private boolean hasIdle;
    private int[] watermarkPositions = new int[2];
    private long[] watermarks = new long[2];
    private long[] watermarkSteps = new long[2];

    /** How every row's time is known to compare with the last watermark before it in the batch. */
    public enum Lead {
        AFTER,
        AT_OR_AFTER,
        UNKNOWN
    }

    /** Creates a timeline with no arrays of its own for rows, which is to share those of others. */
    public Timeline() {}

    /** Creates a timeline whose rows are filled with {@link #setRow}. */
    public Timeline(int capacity) {
        times = new long[capacity];
        kinds = new byte[capacity];
        steps = new long[capacity];
        timerTimes = new long[capacity];
        origins = new long[capacity];
    }

    /** The step of the row at a position, where steps are counted from its batch. */
    public static long stepOfRow(int position) {
        return stepOfWatermark(position, ROW_NUMBER);
    }

    /** The step of a batch's watermark, likewise. */
    public static long stepOfWatermark(int position, int index) {
        return ((long) position << NUMBER_BITS | index) << EVENT_SHIFT;
    }

    /** The part of a step that was added by those whom its row or watermark reached. */
    public static long withinEvent(long step) {
        return step & ((1L << EVENT_SHIFT) - 1);
    }

    /** The index of the watermark that a step was counted from, or -1 if that was a row. */
    public static int watermarkOf(long step) {
        int number = (int) (step >>> EVENT_SHIFT) & ROW_NUMBER;
        return number == ROW_NUMBER ? -1 : number;
    }

    /** The position of the row that a step was counted from. */
    public static int positionOf(long step) {
        return (int) (step >>> (EVENT_SHIFT + NUMBER_BITS));
    }

    /** Each position's event time. */
    public long[] times() {
        return times;
    }

    /** Records the least and the greatest time of a range of positions, outside which it has no rows. */
    public void setTimeRange(int from, int to, long least, long greatest) {
        rangeFrom = from;
        rangeTo = to;
        leastTime = least;
        greatestTime = greatest;
    }

    /** Must be called before the timeline is used for other rows. */
    public void forgetTimeRange() {
        setTimeRange(0, 0, Nanos.BEGINNING, Nanos.END);
    }

    /** Records the order of the first {@code rows} positions, by time and then arrival. */
    public void setTimeOrder(char[] positions, int rows) {
        timeOrder = positions;
        orderedRows = rows;
    }

    public void forgetTimeOrder() {
        orderedRows = 0;
    }

    /** The order given to {@link #setTimeOrder}, if it covers exactly this range; otherwise null. */
    public char @Nullable [] timeOrder(int from, int to) {
        return from == 0 && to == orderedRows ? timeOrder : null;
    }

    /** The least time of one or more adjacent positions. */
    public long leastTime(int from, int to) {
        return from == rangeFrom && to == rangeTo ? leastTime : WordBounds.least(times, from, to);
    }

    /** Likewise the greatest. */
    public long greatestTime(int from, int to) {
        return from == rangeFrom && to == rangeTo ? greatestTime : WordBounds.greatest(times, from, to);
    }

    /** The index after those of a range of positions, from its first on, whose times are in {@code [start, end)}. */
    public int endOfTimesWithin(long start, long end, int[] positions, int from, int to) {
        if (leastTime >= start && greatestTime < end) {
            return to;
        }
        long[] all = times;
        int i = from;
        while (i < to && all[positions[i]] >= start && all[positions[i]] < end) {
            i++;
        }
        return i;
    }

    public Kind kind(int position) {
        return KINDS[kinds[position]];
    }

    public long step(int position) {
        return steps[position];
    }

    public long timerTime(int position) {
        return timerTimes[position];
    }

    public long origin(int position) {
        return origins[position];
    }

    public Lead lead() {
        return lead;
    }

    public void setLead(Lead known) {
        if (lead != known) {
            lead = known;
        }
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves the process.
    public void setRow(int position, long time, Kind kind, long step, long timerTime, long origin) {
        times[position] = time;
        kinds[position] = (byte) kind.ordinal();
        steps[position] = step;
        timerTimes[position] = timerTime;
        origins[position] = origin;
    }

    /** For its owner to fill, beside {@link #setFired}. */
    public long[] origins() {
        return origins;
    }

    /** Makes this many positions, from one on, results of one step, each of a timer for its own time. Those are in an array from an index on. */
    @SuppressWarnings("EnumOrdinal") // It never leaves the process.
    public void setFired(int position, int count, long[] given, int index, long step) {
        System.arraycopy(given, index, times, position, count);
        System.arraycopy(given, index, timerTimes, position, count);
        Arrays.fill(kinds, position, position + count, (byte) Kind.RESULT.ordinal());
        Arrays.fill(steps, position, position + count, step);
    }

    /** Likewise for a range of positions, all of one time and from timers of one time. */
    @SuppressWarnings("EnumOrdinal") // It never leaves the process.
    public void setFiredTogether(int from, int to, long time, long timerTime, long step) {
        for (int position = from; position < to; position++) {
            times[position] = time;
            timerTimes[position] = timerTime;
            steps[position] = step;
            kinds[position] = (byte) Kind.RESULT.ordinal();
        }
    }

    /** Copies what another says of one row, but for its kind and step. */
    public void copyRow(int position, Timeline from, int row, Kind kind, long step) {
        setRow(position, from.times[row], kind, step, from.timerTimes[row], from.origins[row]);
    }

    /**
     * Copies what another says of a range of rising positions, to the positions from one on. It may leave out their places in the order
     * of results, unless asked for those.
     */
    public void copyRows(int position, Timeline from, int[] positions, int first, int end, boolean withPlaces) {
        if (end - first < FEW_ROWS || !Batch.areAdjacent(positions, first, end)) {
            for (int i = first; i < end; i++) {
                int row = positions[i];
                copyRow(position + i - first, from, row, from.kind(row), from.steps[row]);
            }
            return;
        }
        int row = positions[first];
        System.arraycopy(from.times, row, times, position, end - first);
        System.arraycopy(from.kinds, row, kinds, position, end - first);
        if (withPlaces) {
            System.arraycopy(from.steps, row, steps, position, end - first);
            System.arraycopy(from.timerTimes, row, timerTimes, position, end - first);
            System.arraycopy(from.origins, row, origins, position, end - first);
        }
    }

    public void setStep(int position, long step) {
        steps[position] = step;
    }

    /** Replaces the array of the rows' times. */
    public void useTimes(long[] others) {
        if (times != others) {
            times = others;
        }
    }

    /** Numbers the rows' steps by their positions in this batch. It is for a timeline that shares another's rows. */
    public void countStepsAnew() {
        steps = ROW_STEPS;
    }

    /** Shares all that another says of rows, and has no watermarks. */
    public void shareRows(Timeline other) {
        // Storing a reference costs a GC write barrier, and these seldom change.
        if (times != other.times || kinds != other.kinds || steps != other.steps || origins != other.origins) {
            times = other.times;
            kinds = other.kinds;
            steps = other.steps;
            timerTimes = other.timerTimes;
            origins = other.origins;
        }
        setLead(other.lead);
        watermarkCount = 0;
    }

    public int watermarkCount() {
        return watermarkCount;
    }

    /** Whether any watermark may be {@link Nanos#IDLE}. False means that none is. */
    public boolean hasIdle() {
        return hasIdle && watermarkCount > 0;
    }

    /** A watermark is no lower than the one before, or else is {@code Nanos.IDLE}. */
    public long watermark(int index) {
        return watermarks[index];
    }

    /** {@link Nanos#BEGINNING} if it has none. */
    public long greatestWatermark() {
        int last = watermarkCount - 1;
        while (last >= 0 && watermarks[last] == Nanos.IDLE) {
            last--;
        }
        return last < 0 ? Nanos.BEGINNING : watermarks[last];
    }

    /** A watermark comes just before the row at this position, and after all rows at lower ones. */
    public int watermarkPosition(int index) {
        return watermarkPositions[index];
    }

    public long watermarkStep(int index) {
        return watermarkSteps[index];
    }

    public void addWatermark(int position, long watermark, long step) {
        int index = watermarkCount;
        reserveWatermarks(index + 1);
        putWatermark(index, position, watermark, step);
        hasIdle = (hasIdle && index > 0) || watermark == Nanos.IDLE;
        watermarkCount = index + 1;
    }

    /** Makes room for this many watermarks in all. */
    public void reserveWatermarks(int count) {
        if (count > watermarks.length) {
            int length = Math.max(count, 2 * watermarks.length);
            watermarkPositions = Arrays.copyOf(watermarkPositions, length);
            watermarks = Arrays.copyOf(watermarks, length);
            watermarkSteps = Arrays.copyOf(watermarkSteps, length);
        }
    }

    /** Sets a watermark that is not {@link Nanos#IDLE}, at an index that has room. It counts once it is {@linkplain #takeWatermarks taken}. */
    public void putWatermark(int index, int position, long watermark, long step) {
        watermarkPositions[index] = position;
        watermarks[index] = watermark;
        watermarkSteps[index] = step;
    }

    /** Makes the first {@code count} watermarks that were put its only watermarks. */
    public void takeWatermarks(int count) {
        watermarkCount = count;
        hasIdle = false;
    }

    public void clearWatermarks() {
        watermarkCount = 0;
    }

    /** Drops the watermarks that come after the row at a position. */
    public void dropWatermarksAfter(int position) {
        while (watermarkCount > 0 && watermarkPositions[watermarkCount - 1] > position) {
            watermarkCount--;
        }
    }

    /** Replaces its watermarks with those of another timeline. */
    public void copyWatermarks(Timeline other) {
        watermarkCount = 0;
        for (int i = 0; i < other.watermarkCount; i++) {
            addWatermark(other.watermarkPositions[i], other.watermarks[i], other.watermarkSteps[i]);
        }
    }

    /** Replaces its watermarks with a range of another timeline's, and numbers their steps by their places in that one. */
    public void copyWatermarksCountingAnew(Timeline other, int from, int to) {
        reserveWatermarks(to - from);
        System.arraycopy(other.watermarkPositions, from, watermarkPositions, 0, to - from);
        System.arraycopy(other.watermarks, from, watermarks, 0, to - from);
        for (int i = from; i < to; i++) {
            watermarkSteps[i - from] = stepOfWatermark(other.watermarkPositions[i], i);
        }
        watermarkCount = to - from;
        hasIdle = other.hasIdle;
    }

    /** Whether all of some positions are of the kind {@link Kind#RESULT}. */
    boolean hasOnlyResults(int[] positions, int count) {
        for (int i = 0; kinds != ALL_RESULTS && i < count; i++) {
            if (kind(positions[i]) != Kind.RESULT) {
                return false;
            }
        }
        return true;
    }
}
