package io.millrace.jobs.internal.query;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.extension.RowFilter;
import io.millrace.jobs.internal.setting.JobSettings;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SourceSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The event times that count: from {@code since}, and before {@code until}. An open end is the least or the greatest instant. */
public record EventRange(Instant since, Instant until) {
    public static final EventRange ALL = new EventRange(Instant.MIN, Instant.MAX);

    public static EventRange of(@Nullable Instant since, @Nullable Instant until) {
        EventRange range = new EventRange(since == null ? Instant.MIN : since, until == null ? Instant.MAX : until);
        if (!range.since.isBefore(range.until)) {
            throw new SettingException("{} must be before {}.", ReadOption.SINCE, ReadOption.UNTIL);
        }
        return range;
    }

    public static EventRange of(SourceSpec source) {
        return of(
                source.reading().get(ReadOption.SINCE).orElse(null),
                source.reading().get(ReadOption.UNTIL).orElse(null));
    }

    public static void requireSound(SourceSpec source) {
        if (!of(source).equals(ALL) && source.timing().ingest()) {
            throw new SettingException(
                    "{} and {} go by the times in the rows, which {} does not use. Leave one out.",
                    ReadOption.SINCE,
                    ReadOption.UNTIL,
                    JobSettings.CLOCK.to("ingest"));
        }
    }

    /** The source with this range in place of its own. */
    public SourceSpec on(SourceSpec source) {
        return source.with(ReadOption.SINCE, since.equals(Instant.MIN) ? null : since)
                .with(ReadOption.UNTIL, until.equals(Instant.MAX) ? null : until);
    }

    /** The times that are in both. */
    public EventRange within(EventRange other) {
        return of(since.isAfter(other.since) ? since : other.since, until.isBefore(other.until) ? until : other.until);
    }

    /** The same from so much earlier, or from the beginning. */
    EventRange earlierBy(@Nullable Duration span) {
        return new EventRange(span == null || since.equals(Instant.MIN) ? Instant.MIN : since.minus(span), until);
    }

    /** The same with each end that it has moved on by so much. */
    EventRange shifted(Duration ofSince, Duration ofUntil) {
        return new EventRange(
                since.equals(Instant.MIN) ? since : since.plus(ofSince),
                until.equals(Instant.MAX) ? until : until.plus(ofUntil));
    }

    /** The same until so much later, or to the end. */
    EventRange laterBy(@Nullable Duration span) {
        return new EventRange(since, span == null || until.equals(Instant.MAX) ? Instant.MAX : until.plus(span));
    }

    /** Passes the rows whose times are in it. */
    RowFilter filter() {
        long first = TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, since));
        long end = TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, until));
        return row -> row.time() >= first && row.time() < end;
    }

    /** The warning for a range that has no row. */
    public Message isEmptyWarning(ZoneId zone) {
        return Message.of(
                "No row has a time{}{}. Check the range and its zone.",
                since.equals(Instant.MIN)
                        ? ""
                        : " at or after " + since.atZone(zone).toOffsetDateTime(),
                until.equals(Instant.MAX)
                        ? ""
                        : (since.equals(Instant.MIN) ? "" : " and") + " before "
                                + until.atZone(zone).toOffsetDateTime());
    }
}
