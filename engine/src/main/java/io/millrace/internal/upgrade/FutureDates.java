package io.millrace.internal.upgrade;

import io.millrace.internal.plan.Identity;
import io.millrace.internal.time.DayHours;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Takes out of a part's calendars the holidays and special hours on which no state or result can depend yet. Parts that differ only in those
 * are then equal.
 *
 * @param greatestTime of all rows so far
 * @param watermark the furthest of any source. It may be later, if time has run on while the input was idle.
 */
record FutureDates(long greatestTime, long watermark) {
    Identity removeFrom(Identity part) {
        Object windows = part.child("operation").properties().get("windows");
        boolean fills = windows instanceof Identity rules && rules.properties().containsKey("fill");
        return part.map((name, value) ->
                value instanceof Identity aligned && aligned.properties().containsKey("calendar")
                        ? aligned.with("calendar", upTo(lastDateInUse(aligned, fills), aligned.child("calendar")))
                        : value);
    }

    private LocalDate lastDateInUse(Identity aligned, boolean fills) {
        Identity calendar = aligned.child("calendar");
        ZoneId zone = ZoneId.of((String) aligned.properties().getOrDefault("zone", "Z"));
        long time = fills ? Math.max(greatestTime, watermark) : greatestTime;
        LocalDate today = LocalDate.ofInstant(Instant.EPOCH.plusNanos(time), zone)
                .plusDays(eveningsBefore(calendar.list("hours", String.class)));
        // A window of weeks or months ends at its last close, and a filled one waits for the next window.
        long windowDays = (Long) aligned.properties().getOrDefault("count", 0L)
                * switch (String.valueOf(aligned.properties().get("unit"))) {
                    case "week" -> 7;
                    case "month" -> 31;
                    default -> 0;
                };
        LocalDate last = today.plusDays(windowDays);
        return fills ? nextUsualDay(last, calendar).plusDays(windowDays) : last;
    }

    /** 1 if a trading day with these hours opens on the day before, and else 0. */
    private static int eveningsBefore(List<String> hours) {
        return DayHours.parse(hours).bounds().get(0) < 0 ? 1 : 0;
    }

    private static LocalDate nextUsualDay(LocalDate after, Identity calendar) {
        List<String> days = calendar.list("days", String.class);
        List<String> closed = calendar.list("closed", String.class);
        return Stream.iterate(after.plusDays(1), date -> date.plusDays(1))
                .filter(date ->
                        days.contains(date.getDayOfWeek().name().substring(0, 3).toLowerCase(Locale.ROOT)))
                .filter(date -> !closed.contains(date.toString()))
                .findFirst()
                .orElseThrow();
    }

    private static Identity upTo(LocalDate last, Identity calendar) {
        List<String> closed = calendar.list("closed", String.class).stream()
                .filter(date -> !LocalDate.parse(date).isAfter(last))
                .toList();
        List<String> special = calendar.list("special", String.class).stream()
                .filter(day -> {
                    List<String> words = List.of(day.split(" ", -1));
                    return !LocalDate.parse(words.get(0))
                            .minusDays(eveningsBefore(words.subList(1, words.size())))
                            .isAfter(last);
                })
                .toList();
        return calendar.without("closed")
                .without("special")
                .with("closed", closed)
                .with("special", special);
    }
}
