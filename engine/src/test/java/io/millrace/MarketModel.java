package io.millrace;

import io.millrace.WindowModel.Span;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A market's hours, worked out date by date with {@code java.time}, and the windows that they give. */
final class MarketModel {
    private static final long MINUTE = 60_000 * Ticks.MILLI;

    final TradingCalendar calendar;

    /** Each stretch from an open to a close, with its trading day. */
    private final Map<Span, LocalDate> stretches = new LinkedHashMap<>();

    /**
     * Covers the years around a date. The second day after it is closed, and the third is short.
     *
     * @param minutes each open and close, counted from the midnight that begins the trading day's date
     */
    MarketModel(String zone, LocalDate around, Set<DayOfWeek> days, int... minutes) {
        ZoneId id = ZoneId.of(zone);
        int[] shortened = {minutes[0], minutes[1] - 45};
        calendar = TradingCalendar.in(id)
                .days(days.toArray(DayOfWeek[]::new))
                .hours(ranges(minutes))
                .closed(around.plusDays(2))
                .special(around.plusDays(3), ranges(shortened));
        for (int i = -400; i < 900; i++) {
            LocalDate date = around.plusDays(i);
            int[] hours = i == 3 ? shortened : i != 2 && days.contains(date.getDayOfWeek()) ? minutes : new int[0];
            for (int k = 0; k < hours.length; k += 2) {
                stretches.put(new Span(time(id, date, hours[k]), time(id, date, hours[k + 1])), date);
            }
        }
    }

    private static String[] ranges(int[] minutes) {
        return IntStream.range(0, minutes.length / 2)
                .mapToObj(i -> LocalTime.MIDNIGHT.plusMinutes(minutes[2 * i]) + "-"
                        + (minutes[2 * i + 1] == 1440 ? "24:00" : LocalTime.MIDNIGHT.plusMinutes(minutes[2 * i + 1])))
                .toArray(String[]::new);
    }

    private static long time(ZoneId zone, LocalDate date, int minutes) {
        LocalDateTime wall = date.atStartOfDay().plusMinutes(minutes);
        while (zone.getRules().getValidOffsets(wall).isEmpty()) {
            wall = wall.plusMinutes(1);
        }
        return wall.atZone(zone).toInstant().toEpochMilli() * Ticks.MILLI;
    }

    boolean isOpen(long time, boolean closedRight) {
        return stretches.keySet().stream()
                .anyMatch(open -> time >= open.start() && time < open.end() + (closedRight ? 1 : 0));
    }

    List<Span> every(long minutes) {
        List<Span> windows = new ArrayList<>();
        for (Span open : stretches.keySet()) {
            for (long start = open.start(); start < open.end(); start += minutes * MINUTE) {
                windows.add(new Span(start, Math.min(open.end(), start + minutes * MINUTE)));
            }
        }
        return windows;
    }

    /** One window for each group of dates. */
    List<Span> by(Function<LocalDate, Object> group) {
        Map<Object, Span> windows = new LinkedHashMap<>();
        stretches.forEach((open, date) ->
                windows.merge(group.apply(date), open, (first, next) -> new Span(first.start(), next.end())));
        return List.copyOf(windows.values());
    }

    /** Gives another model the rows within the hours, and the instants that each window holds in place of its bounds. */
    final class Follower extends WindowModel {
        private final TreeMap<Long, Span> shownByHeldEnd = new TreeMap<>();
        private final boolean closedRight;
        private final WindowModel windows;
        int filtered;

        Follower(List<Span> shown, boolean closedRight, Function<Grid, WindowModel> model) {
            this.closedRight = closedRight;
            shown.forEach(span -> shownByHeldEnd.put(span.end() + (closedRight ? 1 : 0), span));
            windows = model.apply(time -> {
                long end = shownByHeldEnd.higherKey(time);
                return List.of(new Span(shownByHeldEnd.get(end).start(), end));
            });
        }

        @Override
        boolean add(Tick row) {
            if (!isOpen(row.time(), closedRight)) {
                filtered++;
                return true;
            }
            windows.step = step;
            return windows.add(row);
        }

        @Override
        void close() {
            windows.step = step;
            windows.watermark(watermark);
            for (Pane pane : windows.panes) {
                panes.add(new Pane(
                        pane.cause(),
                        pane.kind(),
                        shownByHeldEnd.get(pane.span().end()),
                        pane.key(),
                        pane.summary()));
            }
            windows.panes.clear();
        }
    }
}
