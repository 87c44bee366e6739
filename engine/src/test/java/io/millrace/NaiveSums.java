package io.millrace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What operators make of many rows, by plain loops. Only {@link #tumbling} knows of rows behind the watermark. */
final class NaiveSums {
    private NaiveSums() {}

    /** The lines of a tumbling sum, in order, to the end of the input. */
    static List<String> tumbling(List<WideTick> rows, long size, long bound, long lateness) {
        List<String> lines = new ArrayList<>();
        NavigableMap<Long, Map<String, Long>> byEnd = new TreeMap<>();
        long watermark = Long.MIN_VALUE;
        for (WideTick row : rows) {
            long end = Math.floorDiv(row.millis(), size) * size + size;
            if (end + lateness > watermark) {
                long sum =
                        byEnd.computeIfAbsent(end, e -> new LinkedHashMap<>()).merge(row.key(), row.value(), Long::sum);
                if (end <= watermark) {
                    lines.add("update " + window(end - size, end, row.key(), sum));
                }
            }
            long next = Math.max(watermark, row.millis() - bound);
            emit(byEnd.subMap(watermark, false, next, true), size, lines);
            watermark = next;
        }
        emit(byEnd.tailMap(watermark, false), size, lines);
        return lines;
    }

    private static void emit(Map<Long, Map<String, Long>> byEnd, long size, List<String> lines) {
        byEnd.forEach((end, sums) -> sums.forEach((key, sum) -> lines.add(window(end - size, end, key, sum))));
    }

    /** The sums of windows that slide by a millisecond, in no order. */
    static List<String> sliding(List<WideTick> rows, int size) {
        List<String> lines = new ArrayList<>();
        byKey(rows).forEach((key, own) -> {
            long origin = own.get(0).millis() - size;
            long[] sums = new long[(int) (own.get(own.size() - 1).millis() - origin) + 1];
            boolean[] filled = new boolean[sums.length];
            for (WideTick row : own) {
                for (int i = 0; i < size; i++) {
                    sums[(int) (row.millis() - origin) - i] += row.value();
                    filled[(int) (row.millis() - origin) - i] = true;
                }
            }
            for (int i = 0; i < sums.length; i++) {
                if (filled[i]) {
                    lines.add(window(origin + i, origin + i + size, key, sums[i]));
                }
            }
        });
        return lines;
    }

    /** The sums of sessions, in no order. No two rows may be exactly a gap apart. */
    static List<String> sessions(List<WideTick> rows, long gap) {
        List<String> lines = new ArrayList<>();
        byKey(rows).forEach((key, own) -> {
            for (int first = 0, i = 1; i <= own.size(); i++) {
                long end = own.get(i - 1).millis() + gap;
                if (i == own.size() || own.get(i).millis() > end) {
                    lines.add(window(own.get(first).millis(), end, key, sum(own.subList(first, i))));
                    first = i;
                }
            }
        });
        return lines;
    }

    /** The lines of an as-of join, in order. */
    static List<String> asOf(List<WideTick> left, List<WideTick> right) {
        Map<String, NavigableMap<Long, WideTick>> versions = new HashMap<>();
        right.forEach(row ->
                versions.computeIfAbsent(row.key(), key -> new TreeMap<>()).put(row.millis(), row));
        return inTime(left).stream()
                .map(row -> {
                    Map.Entry<Long, WideTick> match =
                            versions.getOrDefault(row.key(), new TreeMap<>()).floorEntry(row.millis());
                    return row
                            + (match == null
                                    ? ",null,null"
                                    : "," + match.getKey() + ","
                                            + match.getValue().value());
                })
                .toList();
    }

    /** Each row with the sum of its key's last rows, and that over a span of time, in order. */
    static List<String> rolling(List<WideTick> rows, int lastRows, long span) {
        Map<String, List<WideTick>> byKey = byKey(rows);
        Map<String, Integer> seen = new HashMap<>();
        List<String> lines = new ArrayList<>();
        for (WideTick row : inTime(rows)) {
            List<WideTick> own = byKey.get(row.key());
            int count = seen.merge(row.key(), 1, Integer::sum);
            int from = count;
            while (from > 0 && own.get(from - 1).millis() >= row.millis() - span) {
                from--;
            }
            int to = count;
            while (to < own.size() && own.get(to).millis() == row.millis()) {
                to++;
            }
            lines.add(row + "," + sum(own.subList(Math.max(0, count - lastRows), count)) + ","
                    + sum(own.subList(from, to)));
        }
        return lines;
    }

    /** Null if all values are. */
    private static Long sum(List<WideTick> rows) {
        long sum = 0;
        boolean any = false;
        for (WideTick row : rows) {
            if (row.value() != null) {
                sum += row.value();
                any = true;
            }
        }
        return any ? Long.valueOf(sum) : null;
    }

    private static String window(long start, long end, String key, Long sum) {
        return start + "," + end + "," + key + "," + sum;
    }

    private static List<WideTick> inTime(List<WideTick> rows) {
        return rows.stream().sorted(Comparator.comparingLong(WideTick::millis)).toList();
    }

    private static Map<String, List<WideTick>> byKey(List<WideTick> rows) {
        return inTime(rows).stream().collect(Collectors.groupingBy(WideTick::key));
    }
}
