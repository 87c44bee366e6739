package io.millrace.jobs.internal.setting;

import io.millrace.row.ColumnType;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads and spells the values of settings. A wrong value throws {@link IllegalArgumentException}, which says how to write it. */
public final class Values {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,6})([kmgt])(?:i?b)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern ADDRESS = Pattern.compile("[a-zA-Z][a-zA-Z0-9+]+://");
    private static final Pattern AMOUNT = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?");
    private static final Pattern CPU_RANGE = Pattern.compile("(\\d{1,4})(?:-(\\d{1,4}))?");

    private static final int MOST_PLACES = 100;
    private static final String NOT_WHOLE = "is no whole number, or too large; write plain digits, as in 4";

    private Values() {}

    private static IllegalArgumentException wrong(String text, String problem) {
        return new IllegalArgumentException("'" + text + "' " + problem);
    }

    private static <T> T parsed(String text, Function<String, T> parser, String problem) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw wrong(text, problem);
        }
    }

    public static boolean truth(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw wrong(text, "is neither true nor false");
        }
        return Boolean.parseBoolean(text);
    }

    public static long whole(String text) {
        return parsed(text, Long::valueOf, NOT_WHOLE);
    }

    public static int integer(String text) {
        return parsed(text, Integer::valueOf, NOT_WHOLE);
    }

    public static BigDecimal number(String text) {
        BigDecimal number = parsed(text, BigDecimal::new, "is no number; write it as in 0.0001");
        if (Math.abs((long) number.scale()) > MOST_PLACES) {
            throw wrong(text, "is too large or too small; write it as in 0.0001");
        }
        return number.stripTrailingZeros();
    }

    public static LocalDate date(String text) {
        return parsed(text, LocalDate::parse, "is no date; write it as in 2013-10-07");
    }

    public static ZoneId zone(String text) {
        return parsed(text, ZoneId::of, "is no time zone; write it as in Asia/Kolkata, America/New_York, UTC or +05:30")
                .normalized();
    }

    public static <E extends Enum<E>> E choice(Class<E> type, String text) {
        String choices = Stream.of(type.getEnumConstants()).map(Values::spell).collect(Collectors.joining(", "));
        return parsed(
                text,
                name -> Enum.valueOf(type, name.toUpperCase(Locale.ROOT)),
                "is not known; write one of " + choices);
    }

    public static double speed(String text) {
        double factor = text.matches("\\d{1,9}(\\.\\d{1,9})?x?") ? Double.parseDouble(text.replace("x", "")) : 0;
        if (factor == 0) {
            throw wrong(text, "is no speed. Write a number above 0, as in 10x or 0.5x");
        }
        return factor;
    }

    /** A date, or a date and a time, which is in this zone unless it has an offset. */
    public static Instant time(String text, ZoneId zone) {
        String problem = "is no time. Write it as in 2025-01-06T09:30:00Z";
        if (!text.contains(":")) {
            return parsed(text, LocalDate::parse, problem).atStartOfDay(zone).toInstant();
        }
        TemporalAccessor time = parsed(
                text,
                spelled -> DateTimeFormatter.ISO_DATE_TIME.parseBest(
                        spelled.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from),
                problem);
        if (time instanceof OffsetDateTime exact) {
            return exact.toInstant();
        }
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(LocalDateTime.from(time));
        if (offsets.size() != 1) {
            throw wrong(text, "is skipped or repeated by a clock change in " + zone + ". Add its offset");
        }
        return LocalDateTime.from(time).toInstant(offsets.get(0));
    }

    public static BigDecimal count(String text) {
        if (!text.matches("0*[1-9]\\d{0,17}")) {
            throw wrong(text, "is no count; write a whole number above 0, of up to 18 digits, as in 500");
        }
        return new BigDecimal(text);
    }

    public static BigDecimal amount(String text) {
        BigDecimal amount =
                AMOUNT.matcher(text).matches() ? new BigDecimal(text).stripTrailingZeros() : BigDecimal.ZERO;
        if (amount.signum() == 0
                || Math.max(amount.precision() - Math.min(amount.scale(), 0), amount.scale()) > ColumnType.MAX_DIGITS) {
            throw wrong(text, "is no amount; write a number above 0, of up to 38 digits, as in 10000, 2.5 or 1e6");
        }
        return amount;
    }

    /** A size such as {@code 512m} or {@code 4g}, in powers of 1,024. */
    public static long bytes(String text) {
        Matcher parts = SIZE.matcher(text);
        if (!parts.matches() || Long.parseLong(parts.group(1)) == 0) {
            throw wrong(text, "is no size; write a whole number above 0 and k, m, g or t, as in 512m or 4g");
        }
        return Long.parseLong(parts.group(1))
                << (10 * ("kmgt".indexOf(parts.group(2).toLowerCase(Locale.ROOT)) + 1));
    }

    /** A size in the largest unit that is exact, or else in whole mebibytes. */
    public static String spellBytes(long bytes) {
        int power = bytes >= 1 << 30 ? 2 : 1;
        while (power < 4 && (bytes >> (10 * power)) % 1024 == 0) {
            power++;
        }
        return (bytes >> (10 * power)) + "kmgt".substring(power - 1, power);
    }

    /** Processors as {@code taskset} spells them. */
    public static List<Integer> cpus(String text) {
        Set<Integer> cpus = new LinkedHashSet<>();
        for (String range : text.split(",", -1)) {
            Matcher ends = CPU_RANGE.matcher(range);
            int first = ends.matches() ? Integer.parseInt(ends.group(1)) : -1;
            int last = first < 0 || ends.group(2) == null ? first : Integer.parseInt(ends.group(2));
            if (first < 0 || first > last) {
                throw wrong(text, "is no list of processors. Write it as in 2-5 or 1,3,8-11");
            }
            IntStream.rangeClosed(first, last).forEach(cpus::add);
        }
        return List.copyOf(cpus);
    }

    /** Refuses what {@link Path} would quietly take for something else. */
    public static Path path(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("the path is empty; if it comes from a variable, check that it is set");
        }
        Matcher address = ADDRESS.matcher(text);
        if (address.lookingAt()) {
            throw new IllegalArgumentException(
                    "an address such as " + address.group() + " cannot be used here; name a path on this machine");
        }
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw wrong(
                    text,
                    "is no path here (" + e.getReason()
                            + "); if the name is not ASCII, set a UTF-8 locale, as in LC_ALL=C.UTF-8");
        }
    }

    /** A value as a user would type it, such that equal values are spelled alike. */
    public static String spell(Object value) {
        if (value instanceof Duration duration) {
            return Durations.spell(duration);
        } else if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        } else if (value instanceof Enum<?> choice) {
            return choice.name().toLowerCase(Locale.ROOT);
        } else if (value instanceof ZoneId zone) {
            return zone.normalized().equals(ZoneOffset.UTC)
                    ? "UTC"
                    : zone.normalized().getId();
        }
        return value.toString();
    }

    /** As in {@code 1 row} and {@code 2,400 rows}. */
    public static String counted(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
