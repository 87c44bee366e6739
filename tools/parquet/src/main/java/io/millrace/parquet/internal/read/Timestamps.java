package io.millrace.parquet.internal.read;

/** Turns stored timestamps into nanoseconds since the epoch. */
final class Timestamps {
    /** Stands for a time that nanoseconds cannot hold. */
    static final long UNFIT = Long.MIN_VALUE;

    static final long SECOND_NANOS = 1_000_000_000;
    private static final long DAY_SECONDS = 86_400;
    private static final long EPOCH_JULIAN_DAY = 2_440_588;

    private Timestamps() {}

    static long nanos(long count, long unitNanos) {
        long nanos = count * unitNanos;
        return Math.multiplyHigh(count, unitNanos) == nanos >> 63 && nanos != Long.MAX_VALUE && nanos != -Long.MAX_VALUE
                ? nanos
                : UNFIT;
    }

    /** Converts many, and returns whether all fit. DuckDB stores infinity as the greatest long, so that does not. */
    static boolean toNanos(long[] counts, long unitNanos, long[] into, int rows) {
        long most = (Long.MAX_VALUE - 1) / unitNanos;
        boolean allFit = true;
        for (int i = 0; i < rows; i++) {
            long count = counts[i];
            if (count > most || count < -most) {
                into[i] = UNFIT;
                allFit = false;
            } else {
                into[i] = count * unitNanos;
            }
        }
        return allFit;
    }

    /** An INT96 is the nanoseconds of a day, and then that day's Julian number. */
    static long ofInt96(byte[] bytes, int at) {
        long whole = nanos(int96Seconds(bytes, at), SECOND_NANOS);
        long nanos = whole + Math.floorMod(Bytes.longAt(bytes, at), SECOND_NANOS);
        return whole == UNFIT || nanos < whole ? UNFIT : nanos;
    }

    static long int96Seconds(byte[] bytes, int at) {
        return (Bytes.intAt(bytes, at + Long.BYTES) - EPOCH_JULIAN_DAY) * DAY_SECONDS
                + Math.floorDiv(Bytes.longAt(bytes, at), SECOND_NANOS);
    }
}
