package io.millrace.jobs.internal.yaml;

import static io.millrace.jobs.internal.setting.JobSettings.CALENDAR;
import static io.millrace.jobs.internal.setting.JobSettings.ZONE;

import io.millrace.TradingCalendar;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.internal.text.CalendarTexts;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a calendar from YAML, and shows each mistake at its line. */
public final class CalendarFile {
    private static final Set<String> KEYS = Set.of("zone", "days", "hours", "closed", "special");
    private static final String ADVICE = "Check the indentation and the brackets, as in hours: [\"09:30-16:00\"].";
    private static final YamlText.Subject SUBJECT = new YamlText.Subject(
            "calendar",
            "'zone' and 'hours'",
            "Check that it is the right file.",
            "A calendar has only lists under its keys.",
            ADVICE,
            ADVICE);

    private CalendarFile() {}

    /** Settings with a calendar itself in place of the name of its file. Its zone is theirs, unless they have one. */
    public static SettingTexts inline(SettingTexts settings) {
        Path path = settings.path(CALENDAR);
        if (path == null) {
            return settings;
        }
        try {
            TradingCalendar calendar = read(YamlText.read(path, SUBJECT));
            return SettingTexts.NONE
                    .with(ZONE, calendar.zone())
                    .overriddenBy(settings)
                    .overriddenBy(CalendarTexts.write(calendar));
        } catch (NoSuchFileException e) {
            throw new SettingException(
                    "{} does not exist. Name a YAML file, such as examples/calendars/new-york.yaml.",
                    CALENDAR.to(path));
        } catch (IOException e) {
            throw new SettingException("Cannot read {}: {}.", CALENDAR.to(path), e.toString());
        }
    }

    private static TradingCalendar read(YamlKey root) {
        for (YamlKey key : root.children()) {
            if (!KEYS.contains(key.key())) {
                throw key.unknown(KEYS);
            }
        }
        YamlKey zone = root.required("zone", "as in zone: America/New_York");
        YamlKey hours = root.required("hours", "as in hours: [\"09:30-16:00\"]");
        TradingCalendar usual = at(
                hours,
                () -> TradingCalendar.in(at(zone, () -> Values.zone(zone.text())))
                        .hours(ranges(hours)));
        TradingCalendar weekly = root.child("days")
                .map(days ->
                        at(days, () -> usual.days(each(days, CalendarFile::day).toArray(DayOfWeek[]::new))))
                .orElse(usual);
        TradingCalendar calendar = weekly.closed(root.child("closed").stream()
                .flatMap(closed -> each(closed, Values::date))
                .toArray(LocalDate[]::new));
        Optional<YamlKey> special = root.child("special").filter(key -> !key.isEmpty());
        for (YamlKey date : special.map(YamlKey::children).orElse(List.of())) {
            TradingCalendar before = calendar;
            calendar = at(date, () -> before.special(Values.date(date.key()), ranges(date)));
        }
        // Only the whole calendar shows whether one trading day runs into the next.
        at(special.orElse(hours), calendar::duringHours);
        return calendar;
    }

    private static String[] ranges(YamlKey hours) {
        return each(hours, Function.identity()).toArray(String[]::new);
    }

    private static DayOfWeek day(String text) {
        return Stream.of(DayOfWeek.values())
                .filter(day -> text.length() >= 3 && day.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + text + "' is no day; list each, as in [mon, tue, wed, thu, fri]"));
    }

    private static <T> Stream<T> each(YamlKey list, Function<String, T> parser) {
        return list.items().stream()
                .map(item -> at(item, () -> parser.apply(item.text().strip())));
    }

    private static <T> T at(YamlKey key, Supplier<T> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException e) {
            throw key.refuse(String.valueOf(e.getMessage()).replaceFirst("\\.?$", "."));
        }
    }
}
