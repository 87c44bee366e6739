package io.millrace.jobs.internal.setting;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as settings spell them: {@code 250ms}, {@code 10s}, {@code 1m}, {@code 4h}, {@code 1d}. */
public final class Durations {
    /** What {@code off} stands for: longer than any that can be written, and than any span between two times. */
    public static final Duration OFF = Duration.ofDays(1_000_000);

    private static final Pattern SPELLING = Pattern.compile("(\\d+)([a-z]+)");
    private static final List<String> UNITS = List.of("d", "h", "m", "s", "ms", "us", "ns");
    private static final long[] UNIT_NANOS = {
        86_400_000_000_000L, 3_600_000_000_000L, 60_000_000_000L, 1_000_000_000, 1_000_000, 1_000, 1
    };

    private Durations() {}

    public static Duration parse(String text) {
        Matcher parts = SPELLING.matcher(text);
        int unit = parts.matches() ? UNITS.indexOf(parts.group(2)) : -1;
        if (unit < 0) {
            throw new IllegalArgumentException(
                    "'" + text + "' is no duration; write a whole number and a unit, as in 250ms, 10s, 1m, 4h or 1d");
        }
        try {
            return Duration.ofNanos(Math.multiplyExact(Long.parseLong(parts.group(1)), UNIT_NANOS[unit]));
        } catch (ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is too long; the most is 106751d", e);
        }
    }

    /** A duration that may have a sign. */
    public static Duration parseSigned(String text) {
        Duration size = parse(text.replaceFirst("^[-+](?=\\d+[a-z]+$)", ""));
        return text.startsWith("-") ? size.negated() : size;
    }

    /** A duration, or {@code off}. */
    public static Duration parseLimit(String text) {
        try {
            return text.equalsIgnoreCase("off") ? OFF : parse(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + "; or write off", e);
        }
    }

    /** In the largest unit that is exact, so that equal durations are spelled alike. */
    public static String spell(Duration duration) {
        if (isTooLong(duration.abs())) {
            throw new IllegalArgumentException("it is too long; the most is 106751d");
        }
        if (duration.isNegative()) {
            return "-" + spell(duration.negated());
        }
        long nanos = duration.toNanos();
        if (nanos == 0) {
            return "0s";
        }
        int unit = 0;
        while (nanos % UNIT_NANOS[unit] != 0) {
            unit++;
        }
        return nanos / UNIT_NANOS[unit] + UNITS.get(unit);
    }

    /** The inverse of {@link #parseLimit}. */
    public static String spellLimit(Duration limit) {
        return isTooLong(limit) ? "off" : spell(limit);
    }

    private static boolean isTooLong(Duration duration) {
        return duration.compareTo(Duration.ofNanos(Long.MAX_VALUE)) > 0;
    }
}
