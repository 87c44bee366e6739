package io.millrace.sql.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import io.millrace.sql.Queries;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random rows, against BigDecimal, String and java.time. */
class ModelTest {
    private static final int ROWS = 500;

    private final Random random = new Random(7);
    private final List<String> lines = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"6,2,5,3", "18,8,18,4", "9,0,9,9", "24,10,12,1"})
    void exactArithmeticAgreesWithBigDecimal(int digits, int scale, int otherDigits, int otherScale) {
        for (int i = 0; i < ROWS; i++) {
            BigDecimal a = decimal(digits, scale);
            BigDecimal b = decimal(otherDigits, otherScale);
            boolean zero = b.signum() == 0;
            lines.add(cells(i, a, b));
            expected.add(cells(
                    a.add(b),
                    a.subtract(b),
                    a.multiply(b),
                    zero ? "" : a.divide(b, new MathContext(80)).doubleValue(),
                    zero ? "" : a.divideToIntegralValue(b),
                    a.divide(BigDecimal.valueOf(-12.5)),
                    zero ? "" : a.remainder(b),
                    a.compareTo(b) < 0,
                    a.compareTo(BigDecimal.TEN) >= 0,
                    a.max(b),
                    a.abs(),
                    a.setScale(1, RoundingMode.HALF_UP),
                    a.setScale(0, RoundingMode.FLOOR),
                    a.setScale(1, RoundingMode.HALF_UP),
                    a.doubleValue(),
                    a.doubleValue()));
        }
        Schema schema = Schema.builder()
                .timestamp("time")
                .decimal("a", digits, scale)
                .decimal("b", otherDigits, otherScale)
                .build();
        check(schema, "UTC", """
                a + b, a - b, a * b, a / b, a DIV b, a / -12.5, MOD(a, NULLIF(b, 0)), a < b, a >= 10, GREATEST(a, b), ABS(a),
                ROUND(a, 1), FLOOR(a), CAST(CAST(a AS VARCHAR) AS DECIMAL(30,1)), CAST(a AS DOUBLE),
                CAST(CAST(a AS VARCHAR) AS DOUBLE)""");
    }

    @Test
    void textFunctionsAgreeWithString() {
        for (int i = 0; i < ROWS; i++) {
            String s = text("aaBñ€😀", 8);
            String part = text("aañ😀", 2);
            String pattern = text("%%%_aañ😀", 5);
            int from = random.nextInt(8) - 2;
            int count = random.nextInt(6);
            int at = s.indexOf(part);
            lines.add(cells(i, s, part, pattern, from, count));
            StringBuilder cut = new StringBuilder();
            s.codePoints()
                    .limit(Math.max(0, from + count - 1))
                    .skip(Math.max(0, from - 1))
                    .forEach(cut::appendCodePoint);
            expected.add(cells(
                    s.toUpperCase(Locale.ROOT),
                    s.codePointCount(0, s.length()),
                    cut,
                    at < 0 ? 0 : s.codePointCount(0, at) + 1,
                    s.replace(part, pattern),
                    s.replaceAll("^a+|a+$", ""),
                    Pattern.matches(pattern.replace("%", ".*").replace('_', '.'), s),
                    Arrays.compare(s.codePoints().toArray(), part.codePoints().toArray()) < 0,
                    s + part));
        }
        Schema schema = Schema.builder()
                .timestamp("time")
                .text("s", 32)
                .text("part", 8)
                .text("mask", 20)
                .int64("a")
                .int64("b")
                .build();
        check(schema, "UTC", """
                UPPER(s), CHAR_LENGTH(s), SUBSTRING(s FROM a FOR b), POSITION(part IN s), REPLACE(s, part, mask),
                TRIM(BOTH 'a' FROM s), s LIKE mask, s < part, s || part""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/New_York", "America/Sao_Paulo", "Australia/Lord_Howe"})
    void timeFunctionsAgreeWithJavaTime(String name) {
        ZoneId zone = ZoneId.of(name);
        for (int i = 0; i < ROWS; i++) {
            ZonedDateTime t = instant(zone).atZone(zone);
            ZonedDateTime u = instant(zone).atZone(zone);
            int n = random.nextInt(60) + 1;
            lines.add(cells(t.toInstant(), u.toInstant(), n));
            expected.add(cells(
                    t.getYear(),
                    t.getMonthValue(),
                    t.getDayOfMonth(),
                    t.getDayOfYear(),
                    t.getDayOfWeek().getValue(),
                    t.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
                    t.getHour(),
                    t.getMinute(),
                    t.toLocalDate().atStartOfDay(zone),
                    t.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay(zone),
                    t.toLocalDate().with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay(zone),
                    t.toLocalDateTime().minusMonths(n).atZone(zone),
                    t.toLocalDateTime().plusDays(n).atZone(zone),
                    ChronoUnit.MONTHS.between(t.toLocalDateTime(), u.toLocalDateTime()),
                    ChronoUnit.MILLIS.between(t, u),
                    t.toLocalDateTime().atZone(zone)));
        }
        check(Schema.builder().timestamp("t").timestamp("u").int64("n").build(), name, """
                YEAR(t), MONTH(t), DAYOFMONTH(t), DAYOFYEAR(t), EXTRACT(ISODOW FROM t), WEEK(t), HOUR(t), MINUTE(t),
                FLOOR(t TO DAY), FLOOR(t TO WEEK), FLOOR(t TO QUARTER), t - n * INTERVAL '1' MONTH,
                TIMESTAMPADD(DAY, n, t), TIMESTAMPDIFF(MONTH, t, u), TIMESTAMPDIFF(MILLISECOND, t, u),
                CAST(CAST(t AS VARCHAR) AS TIMESTAMP)""");
    }

    private void check(Schema schema, String zone, String expressions) {
        assertThat(Queries.over("rows_in", schema, lines.toArray(String[]::new))
                        .zone(ZoneId.of(zone))
                        .run("SELECT " + expressions + " FROM rows_in"))
                .containsExactlyElementsOf(expected);
        List<String> withNulls = new ArrayList<>(lines);
        withNulls.addAll(Projection.withNulls(lines.subList(0, 20)));
        assertThat(new Projection(schema, ZoneId.of(zone), expressions).run(withNulls))
                .startsWith(expected.toArray(String[]::new));
    }

    private BigDecimal decimal(int digits, int scale) {
        BigInteger unscaled = new BigInteger(128, random).mod(BigInteger.TEN.pow(1 + random.nextInt(digits)));
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), scale);
    }

    private String text(String alphabet, int longest) {
        int[] letters = alphabet.codePoints().toArray();
        StringBuilder text = new StringBuilder();
        random.ints(1 + random.nextInt(longest), 0, letters.length).forEach(i -> text.appendCodePoint(letters[i]));
        return text.toString();
    }

    /** From 1922 to 2065, and half the time within two hours of a change of the clocks. */
    private Instant instant(ZoneId zone) {
        Instant any =
                Instant.ofEpochSecond(random.nextLong(-1_500_000_000L, 3_000_000_000L), random.nextInt(1_000_000_000));
        ZoneOffsetTransition change = zone.getRules().nextTransition(any);
        return change == null || random.nextBoolean()
                ? any
                : change.getInstant().plusSeconds(900L * random.nextInt(-8, 8));
    }

    private static String cells(Object... values) {
        return Arrays.stream(values).map(ModelTest::cell).collect(Collectors.joining(","));
    }

    private static String cell(Object value) {
        if (value instanceof ZonedDateTime time) {
            return cell(BigDecimal.valueOf(time.getNano(), 9).add(BigDecimal.valueOf(time.toEpochSecond())));
        }
        return value instanceof BigDecimal number ? number.stripTrailingZeros().toPlainString() : value.toString();
    }
}
