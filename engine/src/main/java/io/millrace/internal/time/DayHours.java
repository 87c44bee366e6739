package io.millrace.internal.time;

import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The hours of one trading day, as wall-clock times.
 *
 * @param bounds each open and close in turn, in seconds from the midnight that begins the date on which the trading day
 *     closes. Those of the evening before are negative
 */
public record DayHours(List<Integer> bounds) {
    private static final int DAY = 86_400;
    private static final String TIME = "(\\d\\d?):([0-5]\\d)(?::([0-5]\\d))?";
    private static final Pattern RANGE = Pattern.compile(TIME + " *- *" + TIME);

    public static final DayHours WHOLE_DAY = new DayHours(List.of(0, DAY));

    public DayHours {
        bounds = List.copyOf(bounds);
    }

    /**
     * Reads ranges such as {@code 09:30-16:00}. One whose end is not after its start begins on the day before, and so do
     * those that are listed before it.
     *
     * @throws IllegalArgumentException if there is none, or they are malformed, out of order or longer than a day
     */
    public static DayHours parse(List<String> ranges) {
        if (ranges.isEmpty()) {
            throw new IllegalArgumentException(
                    "A trading day needs hours, such as 09:30-16:00. List a date that has none as closed.");
        }
        List<Integer> bounds = new ArrayList<>();
        for (String range : ranges) {
            Matcher parts = RANGE.matcher(range.strip());
            if (!parts.matches() || seconds(parts, 1) >= DAY || seconds(parts, 4) > DAY) {
                throw new IllegalArgumentException("Cannot read the hours '" + range
                        + "'. Write an open and a close on the 24-hour clock, such as 09:30-16:00.");
            }
            int open = seconds(parts, 1);
            int close = seconds(parts, 4);
            if (open == 0 && close == 0) {
                throw new IllegalArgumentException(
                        "The hours '" + range + "' could be those of either day. For a whole day, write 00:00-24:00.");
            }
            if (!bounds.isEmpty() && open < bounds.get(bounds.size() - 1)) {
                throw new IllegalArgumentException("The hours " + ranges + " overlap or are out of order at '" + range
                        + "'. List them from the trading day's first open to its last close.");
            }
            bounds.add(open);
            if (close <= open) {
                bounds.replaceAll(bound -> bound - DAY);
            }
            bounds.add(close);
        }
        if (bounds.get(bounds.size() - 1) - bounds.get(0) > DAY) {
            throw new IllegalArgumentException("The hours " + ranges
                    + " span more than 24 hours, so one trading day would overlap the next. Shorten them.");
        }
        return new DayHours(bounds);
    }

    private static int seconds(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group)) * 3600
                + Integer.parseInt(parts.group(group + 1)) * 60
                + Integer.parseInt(Objects.requireNonNullElse(parts.group(group + 2), "0"));
    }

    /** Whether it would still be open when the next date's trading day opens. */
    boolean overlaps(DayHours next) {
        return bounds.get(bounds.size() - 1) > DAY + next.bounds.get(0);
    }

    /** The ranges, as {@link #parse} reads them. */
    public List<String> ranges() {
        List<String> ranges = new ArrayList<>();
        for (int i = 0; i < bounds.size(); i += 2) {
            int close = bounds.get(i + 1);
            ranges.add(format(bounds.get(i)) + "-" + (close == DAY ? "24:00" : format(close)));
        }
        return List.copyOf(ranges);
    }

    private static String format(int seconds) {
        return LocalTime.ofSecondOfDay(Math.floorMod(seconds, DAY)).toString();
    }

    long[] boundsInNanos() {
        return bounds.stream().mapToLong(TimeUnit.SECONDS::toNanos).toArray();
    }
}
