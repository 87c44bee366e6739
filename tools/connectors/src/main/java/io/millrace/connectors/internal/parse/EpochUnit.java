package io.millrace.connectors.internal.parse;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A unit in which a number counts time. */
public enum EpochUnit {
    SECONDS("s", 9),
    MILLISECONDS("ms", 6),
    MICROSECONDS("us", 3),
    NANOSECONDS("ns", 0);

    private static final long START_OF_1990_SECONDS = 631_152_000L;
    private static final long END_OF_2100_SECONDS = 4_133_980_800L;

    private final String symbol;
    private final int places;
    private final long nanos;
    private final long maxCount;
    private final long plausibleFrom;
    private final long plausibleTo;

    EpochUnit(String symbol, int places) {
        this.symbol = symbol;
        this.places = places;
        nanos = AsciiDigits.powerOfTen(places);
        maxCount = Long.MAX_VALUE / nanos;
        plausibleFrom = START_OF_1990_SECONDS * AsciiDigits.powerOfTen(9 - places);
        plausibleTo = END_OF_2100_SECONDS * AsciiDigits.powerOfTen(9 - places);
    }

    /** The unit written {@code s}, {@code ms}, {@code us} or {@code ns}. */
    public static Optional<EpochUnit> named(String symbol) {
        return Stream.of(values()).filter(unit -> unit.symbol.equals(symbol)).findFirst();
    }

    /** The one unit in which a count gives a date from 1990 to 2100, or null. */
    static @Nullable EpochUnit plausibleFor(long count) {
        for (EpochUnit unit : values()) {
            if (unit.isPlausible(count)) {
                return unit;
            }
        }
        return null;
    }

    public boolean isPlausible(long count) {
        return count >= plausibleFrom && count < plausibleTo;
    }

    /** The count of this unit that a time in nanoseconds falls in. */
    public long floor(long timeNanos) {
        return Math.floorDiv(timeNanos, nanos);
    }

    /** How many decimals of this unit make a nanosecond. */
    int places() {
        return places;
    }

    /** A count and its fraction in nanoseconds, or a negative number if they are too great. */
    long toNanos(long count, long fractionNanos) {
        return count > maxCount ? -1 : count * nanos + fractionNanos;
    }

    String symbol() {
        return symbol;
    }
}
