package io.millrace.connectors.internal.output;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Formats times as {@code 2025-01-06T09:30:00.25-05:00}: seconds always, a fraction only as long as it needs to be, and
 * {@code Z} for no offset. It allocates only when a time lies across a clock change from the two spans that it knows.
 */
final class TimeFormatter {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int DAYS_PER_400_YEARS = 146_097;
    private static final int DAYS_FROM_MARCH_0000_TO_EPOCH = 719_468;

    private final ZoneRules rules;
    private OffsetPeriod span;
    private OffsetPeriod previousSpan;

    // The last time and its text, since the results of one window all have the same.
    private final byte[] last = new byte[64];
    private long lastNanos;
    private int lastLength;

    /** A stretch of time with one offset. */
    private static final class OffsetPeriod {
        final long fromSecond;
        final long untilSecond;
        final int offsetSeconds;
        final byte[] suffix;

        OffsetPeriod(ZoneRules rules, long epochSecond) {
            Instant instant = Instant.ofEpochSecond(epochSecond);
            ZoneOffsetTransition before = rules.previousTransition(instant.plusNanos(1));
            ZoneOffsetTransition after = rules.nextTransition(instant);
            ZoneOffset offset = rules.getOffset(instant);
            fromSecond = before == null ? Long.MIN_VALUE : before.toEpochSecond();
            untilSecond = after == null ? Long.MAX_VALUE : after.toEpochSecond();
            offsetSeconds = offset.getTotalSeconds();
            suffix = offset.getId().getBytes(StandardCharsets.US_ASCII);
        }

        boolean holds(long epochSecond) {
            return fromSecond <= epochSecond && epochSecond < untilSecond;
        }
    }

    TimeFormatter(ZoneId zone) {
        rules = zone.getRules();
        span = new OffsetPeriod(rules, 0);
        previousSpan = span;
    }

    /** Writes at the start of an array, and returns the length. */
    int write(long epochNanos, byte[] into) {
        if (epochNanos != lastNanos || lastLength == 0) {
            lastNanos = epochNanos;
            lastLength = spell(epochNanos, last);
        }
        System.arraycopy(last, 0, into, 0, lastLength);
        return lastLength;
    }

    private int spell(long epochNanos, byte[] into) {
        long epochSecond = Math.floorDiv(epochNanos, NANOS_PER_SECOND);
        if (!span.holds(epochSecond)) {
            OffsetPeriod found = previousSpan.holds(epochSecond) ? previousSpan : new OffsetPeriod(rules, epochSecond);
            previousSpan = span;
            span = found;
        }
        long localSecond = epochSecond + span.offsetSeconds;
        writeDate((int) Math.floorDiv(localSecond, SECONDS_PER_DAY), into);
        int secondOfDay = Math.floorMod(localSecond, SECONDS_PER_DAY);
        int end = writeField('T', secondOfDay / 3600, 2, into, 10);
        end = writeField(':', secondOfDay / 60 % 60, 2, into, end);
        end = writeField(':', secondOfDay % 60, 2, into, end);
        int nanos = (int) Math.floorMod(epochNanos, NANOS_PER_SECOND);
        if (nanos != 0) {
            end = writeField('.', nanos, 9, into, end);
            while (into[end - 1] == '0') {
                end--;
            }
        }
        System.arraycopy(span.suffix, 0, into, end, span.suffix.length);
        return end + span.suffix.length;
    }

    /** Counts years from March, which puts the leap day last. Nanosecond times all have years of four digits. */
    private static void writeDate(int epochDay, byte[] into) {
        int days = epochDay + DAYS_FROM_MARCH_0000_TO_EPOCH;
        int dayOfEra = days % DAYS_PER_400_YEARS;
        int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
        int dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
        int monthsFromMarch = (5 * dayOfYear + 2) / 153;
        int month = (monthsFromMarch + 2) % 12 + 1;
        writeDigits(days / DAYS_PER_400_YEARS * 400 + yearOfEra + (month <= 2 ? 1 : 0), 4, into, 0);
        writeField('-', month, 2, into, 4);
        writeField('-', dayOfYear - (153 * monthsFromMarch + 2) / 5 + 1, 2, into, 7);
    }

    private static int writeField(char separator, int value, int digits, byte[] into, int offset) {
        into[offset] = (byte) separator;
        writeDigits(value, digits, into, offset + 1);
        return offset + 1 + digits;
    }

    private static void writeDigits(int value, int digits, byte[] into, int offset) {
        int rest = value;
        for (int i = offset + digits - 1; i >= offset; i--) {
            into[i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
    }
}
