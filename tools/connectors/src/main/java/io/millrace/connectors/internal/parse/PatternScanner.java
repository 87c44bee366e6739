package io.millrace.connectors.internal.parse;

import static io.millrace.connectors.internal.parse.TimeParts.ABSENT;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;

/** Reads times by a user's pattern into a {@link TimeParts}. It goes through {@code java.time}, and so allocates. */
final class PatternScanner {
    private final DateTimeFormatter formatter;
    private final TimeParts moment;
    private final boolean hasDate;
    private final boolean hasClock;

    /** Throws {@link IllegalArgumentException} if the pattern is none. */
    PatternScanner(String pattern, TimeParts moment) {
        this.moment = moment;
        String letters = pattern.replaceAll("'[^']*'", "");
        hasDate = letters.matches(".*[uyYMLdD].*");
        hasClock = letters.matches(".*[HkKhmsSAnN].*");
        if (!hasDate && !hasClock) {
            throw new IllegalArgumentException("It names no part of a date or a time");
        }
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
        if (letters.contains("y")) {
            // Strict resolving, which refuses 31 April rather than move it, takes yyyy only with an era.
            builder.parseDefaulting(ChronoField.ERA, 1);
        }
        formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }

    boolean hasDate() {
        return hasDate;
    }

    /** Returns false if the text does not match, or if what matches does not add up to one date and time. */
    boolean scan(String text) {
        TemporalAccessor parsed;
        try {
            parsed = formatter.parse(text);
        } catch (DateTimeException e) {
            return false;
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime clock = hasClock ? parsed.query(TemporalQueries.localTime()) : LocalTime.MIDNIGHT;
        if (clock == null || (hasDate && date == null)) {
            return false;
        }
        moment.day = date == null ? ABSENT : date.toEpochDay();
        moment.secondOfDay = clock.toSecondOfDay();
        moment.nano = clock.get(ChronoField.NANO_OF_SECOND);
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        ZoneId zone = parsed.query(TemporalQueries.zoneId());
        if (offset == null && zone != null) {
            List<ZoneOffset> offsets =
                    date == null ? List.of() : zone.getRules().getValidOffsets(date.atTime(clock));
            if (offsets.size() != 1) {
                return false;
            }
            offset = offsets.get(0);
        }
        moment.offsetSeconds = offset == null ? ABSENT : offset.getTotalSeconds();
        return true;
    }
}
