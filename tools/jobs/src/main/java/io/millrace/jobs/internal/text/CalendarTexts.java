package io.millrace.jobs.internal.text;

import static io.millrace.jobs.internal.setting.JobSettings.CALENDAR;

import io.millrace.TradingCalendar;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.spec.SettingTexts;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A calendar as the values of one setting, so that a stored job needs no file. They are {@code zone America/New_York}, {@code days monday tuesday},
 * {@code hours 09:30-16:00}, and then {@code 2024-11-28 closed} or {@code 2024-11-29 09:30-13:00} for each date that differs.
 */
public final class CalendarTexts {
    private static final String CLOSED = "closed";
    private static final int USUAL_VALUES = 3;

    private CalendarTexts() {}

    public static SettingTexts write(@Nullable TradingCalendar calendar) {
        if (calendar == null) {
            return SettingTexts.NONE;
        }
        List<String> values = new ArrayList<>();
        values.add("zone " + Values.spell(calendar.zone()));
        values.add(calendar.openDays().stream().map(Values::spell).collect(Collectors.joining(" ", "days ", "")));
        values.add("hours " + String.join(" ", calendar.usualHours()));
        calendar.closedDates().forEach(date -> values.add(date + " " + CLOSED));
        calendar.specialHours().forEach((date, hours) -> values.add(date + " " + String.join(" ", hours)));
        return SettingTexts.NONE.with(CALENDAR, values);
    }

    static @Nullable TradingCalendar read(SettingTexts texts) {
        List<String> values = texts.all(CALENDAR);
        if (values.isEmpty()) {
            return null;
        }
        TradingCalendar calendar = TradingCalendar.in(Values.zone(afterName(values.get(0))[0]))
                .days(Stream.of(afterName(values.get(1)))
                        .map(day -> Values.choice(DayOfWeek.class, day))
                        .toArray(DayOfWeek[]::new))
                .hours(afterName(values.get(2)));
        List<LocalDate> closed = new ArrayList<>();
        for (String value : values.subList(USUAL_VALUES, values.size())) {
            LocalDate date = Values.date(value.substring(0, value.indexOf(' ')));
            if (value.endsWith(CLOSED)) {
                closed.add(date);
            } else {
                calendar = calendar.special(date, afterName(value));
            }
        }
        return calendar.closed(closed.toArray(LocalDate[]::new));
    }

    private static String[] afterName(String value) {
        return value.substring(value.indexOf(' ') + 1).split(" ", -1);
    }

    /** How the values of one calendar differ from those of an earlier one, in words that follow the setting's name. */
    public static String difference(List<String> was, List<String> is) {
        if (was.isEmpty() || is.isEmpty()) {
            return was.isEmpty() ? "was not given" : "was given and is now left out";
        }
        return Stream.of(onlyIn(is, was, "has gained "), onlyIn(was, is, "has lost "))
                .filter(words -> !words.isEmpty())
                .collect(Collectors.joining(", and "));
    }

    private static String onlyIn(List<String> these, List<String> others, String verb) {
        List<String> only =
                these.stream().filter(value -> !others.contains(value)).toList();
        return only.isEmpty()
                ? ""
                : verb + "'" + only.get(0) + "'" + (only.size() == 1 ? "" : " and " + (only.size() - 1) + " more");
    }
}
