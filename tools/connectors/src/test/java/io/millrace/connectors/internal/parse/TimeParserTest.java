package io.millrace.connectors.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeParserTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    @Test
    void isoTimesGiveWhatJavaTimeGives() {
        Random random = new Random(1);
        TimeParser parser = new TimeParser(null, null, ZoneOffset.UTC);
        List<String> shapes =
                List.of("uuuu-MM-dd'T'HH:mm:ss", "uuuu-MM-dd HH:mm:ss", "uuuuMMdd HH:mm:ss", "uuuuMMdd'T'HHmmss");
        for (int i = 0; i < 5_000; i++) {
            long second = random.nextLong(-9_000_000_000L, 9_000_000_000L);
            int places = random.nextInt(10);
            String offset = List.of("", "XXX", "xx", " xxx").get(random.nextInt(4));
            DateTimeFormatter format = DateTimeFormatter.ofPattern(
                    shapes.get(random.nextInt(4)) + (places == 0 ? "" : "." + "S".repeat(places)) + offset);
            ZoneOffset zone = ZoneOffset.ofTotalSeconds(offset.isEmpty() ? 0 : 900 * random.nextInt(-72, 73));
            // Neighbours share their minute, which the parser remembers.
            for (int neighbour = 0; neighbour < 4; neighbour++) {
                long step = AsciiDigits.powerOfTen(9 - places);
                Instant time =
                        Instant.ofEpochSecond(second + neighbour * 20L, random.nextInt(1_000_000_000) / step * step);
                String text = format.format(time.atOffset(zone));
                assertThat(parse(parser, text)).as(text).isEqualTo(nanos(time));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"2024-02-28T23:59:59.125+05:30", "2024-02-28T23:59:59.12345678Z", "2024-02-28T23:59:59.12Z"})
    void aMistypedTimeIsRefusedOrReadAsJavaTimeReadsIt(String right) {
        Random random = new Random(2);
        TimeParser parser = new TimeParser(null, null, ZoneOffset.UTC);
        for (int i = 0; i < 20_000; i++) {
            char[] characters = right.toCharArray();
            // Without its Z it would be a local time, and no mistake.
            int end = right.endsWith("Z") ? characters.length - 1 : characters.length;
            characters[random.nextInt(1, end)] = "0123469:/x".charAt(random.nextInt(10));
            String text = new String(characters);
            long expected;
            try {
                expected = nanos(OffsetDateTime.parse(text).toInstant());
            } catch (DateTimeParseException | ArithmeticException e) {
                expected = TimeParser.UNREADABLE;
            }
            assertThat(parse(parser, text)).as(text).isEqualTo(expected);
        }
    }

    @Test
    void localTimesFollowTheirZoneAndThoseOfAClockChangeAreRefused() {
        Random random = new Random(3);
        for (String name : List.of("America/New_York", "America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kolkata")) {
            ZoneId zone = ZoneId.of(name);
            TimeParser parser = new TimeParser(null, null, zone);
            for (int i = 0; i < 40_000; i++) {
                LocalDateTime local = LocalDateTime.of(2015, 1, 1, 0, 0).plusMinutes(15L * (i + random.nextInt(8)));
                List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
                assertThat(parse(parser, local.toString()))
                        .isEqualTo(
                                offsets.size() == 1 ? nanos(local.toInstant(offsets.get(0))) : TimeParser.UNREADABLE);
            }
        }
    }

    @Test
    void epochNumbersAreReadExactlyInTheOneUnitThatIsPlausible() {
        Random random = new Random(4);
        for (int places : new int[] {9, 6, 3, 0}) {
            TimeParser parser = new TimeParser(null, null, NEW_YORK);
            for (int i = 0; i < 5_000; i++) {
                long step = AsciiDigits.powerOfTen(random.nextInt(10));
                long nanos = random.nextLong(631_152_000_000_000_000L, 4_133_980_800_000_000_000L) / step * step;
                String text =
                        BigDecimal.valueOf(nanos, places).stripTrailingZeros().toPlainString();
                assertThat(parse(parser, text)).as(text).isEqualTo(nanos);
            }
        }
    }

    @Test
    void aNumberWithDigitsMissingDoesNotPassForAnotherUnit() {
        TimeParser parser = new TimeParser(null, null, ZoneOffset.UTC);
        parser.expect(EpochUnit.MILLISECONDS);

        assertThat(parse(parser, "1381132800")).isEqualTo(TimeParser.UNREADABLE);
        assertThat(parser.cause().toString()).contains("in ms", "ReadOption.TIME_FORMAT");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ms | 2013-10-07 | 34200001 | 2013-10-07T13:30:00.001Z
            ms | 2013-10-07 | 1381132800464 | 2013-10-07T08:00:00.464Z
            s | | 12.5 | 1970-01-01T00:00:12.5Z
            s | | -12.5 | 1969-12-31T23:59:47.5Z
            HHmmssSSSSSSSSS | 2025-07-01 | 093000558343442 | 2025-07-01T13:30:00.558343442Z
            dd/MM/yyyy hh:mm a | | 01/02/2024 01:05 pm | 2024-02-01T18:05:00Z
            yyyy.MM.dd HH:mm VV | | 2024.02.01 10:00 Asia/Tokyo | 2024-02-01T01:00:00Z
            | 2024-01-02 | 9:30 | 2024-01-02T14:30:00Z
            | | 2024-01-02 | 2024-01-02T05:00:00Z
            | | 2024-01-02 03:04:05.123456789000 UTC | 2024-01-02T03:04:05.123456789Z
            """)
    void formatsAndDatesSettleOtherSpellings(String format, LocalDate date, String text, Instant expected) {
        assertThat(parse(new TimeParser(format, date, NEW_YORK), text)).isEqualTo(nanos(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            | | 093000558343442 | ReadOption.TIME_FORMAT
            | | 01/02/2024 10:00 | ReadOption.DATE_ORDER
            | | 20240102 | ReadOption.TIME_FORMAT
            | | 1.38113E+12 | ReadOption.TIME_FORMAT
            | | 2024-01-02T03:04:05.1234567891Z | no valid
            | | 2023-02-29T00:00:00Z | no valid
            | | 2016-12-31T23:59:60Z | no valid
            | | 9999-01-01T00:00:00Z | outside the years
            | | 1700000000.1234567891 | finer than a nanosecond
            | | 09:30:00 | ReadOption.DATE
            | | 2024-11-03 01:30:00 | came twice
            | | 2024-03-10 02:30:00 | was skipped
            ns | | 99999999999999999999 | outside the years
            s | | 9223372037 | outside the years
            ms | 2013-10-07 | 86400000 | neither a time of day
            yyyy-MM-dd hh:mm | | 2024-01-02 03:04 | pattern
            yyyy-MM-dd HH:mm | | 2024-04-31 03:04 | pattern
            MM-dd HH:mm | 2024-01-02 | 04-30 03:04 | pattern
            """)
    void whatCouldOnlyBeGuessedOrRoundedIsRefused(String format, LocalDate date, String text, String cause) {
        TimeParser parser = new TimeParser(format, date, NEW_YORK);

        assertThat(parse(parser, text)).isEqualTo(TimeParser.UNREADABLE);
        assertThat(parser.cause().toString()).contains(cause);
    }

    private static long parse(TimeParser parser, String text) {
        byte[] bytes = ("1" + text).getBytes(UTF_8);
        return parser.parse(bytes, 1, bytes.length);
    }

    private static long nanos(Instant time) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, time);
    }
}
