package io.millrace.sql.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A row takes the result of the row before it only while the wall clock agrees. */
class SteadyTimesTest {
    private static final Schema SCHEMA = Schema.builder().timestamp("t").build();
    private static final String PATTERN = "yyyy-MM-dd HH xxx";

    /** Each instant is a change of offset, or the start of a year. */
    @ParameterizedTest
    @CsvSource({
        "Europe/London, 2024-10-27T01:00:00Z",
        "Australia/Lord_Howe, 2024-04-06T15:00:00Z",
        "Australia/Lord_Howe, 2024-10-05T15:30:00Z",
        "America/Sao_Paulo, 2018-11-04T03:00:00Z",
        "Asia/Kolkata, 1969-12-31T18:30:00Z"
    })
    void timesAroundAChangeGiveInBatchesWhatTheyGiveAlone(ZoneId zone, Instant change) {
        Random random = new Random(1);
        List<Instant> times = Stream.of(
                        Duration.ofNanos(1), Duration.ofSeconds(1), Duration.ofMinutes(15), Duration.ofHours(6))
                .flatMap(step -> random.longs(12, -4, 5).mapToObj(steps -> change.plus(step.multipliedBy(steps))))
                .toList();
        List<String> lines = times.stream().map(Instant::toString).toList();

        assertThat(new Projection(SCHEMA, zone, "DATE_FORMAT(t, '" + PATTERN + "'), YEAR(t), MINUTE(t), SECOND(t)")
                        .run(lines))
                .isEqualTo(
                        times.stream().map(time -> expected(time.atZone(zone))).toList());
        // Running a list holds its batches to its rows.
        assertThat(new Projection(
                                SCHEMA,
                                zone,
                                "FLOOR(t TO HOUR), FLOOR(t TO WEEK), CAST(t AS DATE), HOUR(t), DATE_FORMAT(t, 'dd xxx')")
                        .run(lines))
                .noneMatch(result -> result.startsWith(Projection.FAILURE));
    }

    private static String expected(ZonedDateTime time) {
        return DateTimeFormatter.ofPattern(PATTERN).format(time) + "," + time.getYear() + "," + time.getMinute() + ","
                + time.getSecond();
    }
}
