package io.millrace.internal.operator.over;

import io.millrace.internal.operator.sorted.SortKeys;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows the bounds of a frame as the cursor moves through a partition. Neither ever moves back. */
final class FrameBounds {
    private final SortedPartition rows;
    private final OverFrame frame;
    private final boolean isFloat;
    // The distances, in rows or in units of the order's last digit, and then as doubles.
    private final long fromDistance;
    private final long toDistance;
    private final double fromFloat;
    private final double toFloat;
    private long from;
    private long to;

    /** {@code measured} is the type of the order's first column, if the frame {@linkplain OverFrame#measuresValues measures} that. */
    FrameBounds(SortedPartition rows, OverFrame frame, @Nullable ColumnType measured) {
        this.rows = rows;
        this.frame = frame;
        isFloat = ColumnType.FLOAT64.equals(measured);
        int scale = measured != null && measured.family() == ColumnType.Family.DECIMAL ? measured.scale() : 0;
        BigDecimal lower = Objects.requireNonNullElse(frame.from(), BigDecimal.ZERO);
        BigDecimal upper = Objects.requireNonNullElse(frame.to(), BigDecimal.ZERO);
        fromDistance = word(lower.movePointRight(scale).setScale(0, RoundingMode.CEILING));
        toDistance = word(upper.movePointRight(scale).setScale(0, RoundingMode.FLOOR));
        fromFloat = lower.doubleValue();
        toFloat = upper.doubleValue();
    }

    private static long word(BigDecimal whole) {
        return whole.min(BigDecimal.valueOf(Long.MAX_VALUE))
                .max(BigDecimal.valueOf(-Long.MAX_VALUE))
                .longValue();
    }

    /** Finds the frame of the current row. */
    void advance() {
        if (rows.index() == 0) {
            from = 0;
            to = 0;
        }
        from = frame.from() == null ? 0 : bound(from, fromDistance, fromFloat, 0);
        to = frame.to() == null ? rows.size() : bound(to, toDistance, toFloat, 1);
    }

    /** The index of the first row that is at least a distance from the current one, or with {@code past} 1, more than that. */
    private long bound(long previous, long distance, double floatDistance, int past) {
        if (!frame.byValue()) {
            return Math.max(0, Math.min(rows.size(), plus(plus(rows.index(), distance), past)));
        }
        long current = rows.entry(rows.index());
        if (floatDistance == 0 || nullSide(current) != 0 || (isFloat && Double.isNaN(floatOf(current)))) {
            return past == 0 ? rows.peersFrom() : rows.peersTo();
        }
        long index = previous;
        while (index < rows.size() && compare(rows.entry(index), current, distance, floatDistance) < past) {
            index++;
        }
        return index;
    }

    /** Orders an entry's value and that of the current one plus a distance. In a sort key, values always ascend. */
    private int compare(long entry, long current, long distance, double floatDistance) {
        if (nullSide(entry) != 0) {
            return nullSide(entry);
        }
        if (isFloat) {
            double value = floatOf(entry);
            return Double.isNaN(value)
                    ? Long.signum(Memory.getLong(entry))
                    : Double.compare(value + 0.0, floatOf(current) + floatDistance + 0.0);
        }
        long bound = Memory.getLong(current) + distance;
        boolean overflows = bound < Memory.getLong(current) != distance < 0;
        return overflows ? -Long.signum(distance) : Long.compare(Memory.getLong(entry), bound);
    }

    /** 0 for a value, and -1 or 1 for a null that goes before or after all values. */
    private static int nullSide(long entry) {
        return (int) Memory.getLong(entry + Long.BYTES);
    }

    private static double floatOf(long entry) {
        return Double.longBitsToDouble(SortKeys.toDouble(Memory.getLong(entry)));
    }

    /** Adds to an index, which is not far below 0, and stops at the greatest long. */
    static long plus(long index, long distance) {
        return distance > 0 && index > Long.MAX_VALUE - distance ? Long.MAX_VALUE : index + distance;
    }

    /** The index of the frame's first row. */
    long from() {
        return from;
    }

    /** The index after its last row. It is never before {@link #from}. */
    long to() {
        return Math.max(from, to);
    }
}
