package io.millrace.sql.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.row.Schema;
import io.millrace.sql.DuckDbTable;
import io.millrace.sql.Queries;
import io.millrace.sql.internal.expression.eval.Regex;
import io.millrace.sql.internal.expression.eval.Utf8Text;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the functions that come from other dialects to DuckDB, to {@code java.time}, and to Flink's rules. */
class EverydayFunctionsTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("t")
            .text("s", 40)
            .text("u", 8)
            .int64("n")
            .build();
    private static final List<String> LINES = lines();
    private static final DuckDbTable DUCKDB =
            new DuckDbTable("t", "t TIMESTAMP, s VARCHAR, u VARCHAR, n BIGINT", LINES);

    private static List<String> lines() {
        Random random = new Random(18);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            Instant time = Instant.parse("1995-01-01T00:00:00Z")
                    .plus(random.nextLong(1_000_000_000_000_000L), ChronoUnit.MICROS);
            lines.add(time + "," + text(random, 9) + "," + text(random, 3) + ","
                    + (random.nextInt(12) == 0 ? "" : random.nextInt(9) - 4));
        }
        return lines;
    }

    private static String text(Random random, int bound) {
        List<String> letters = List.of("a", "a", "B", "/", "/", "1", "é", "😀");
        return random.ints(random.nextInt(bound), 0, letters.size())
                .mapToObj(letters::get)
                .collect(Collectors.joining());
    }

    /** Text is put in brackets, to tell empty text from null. A second column is DuckDB's way to say the same. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            '<' || SPLIT_PART(s, u, n) || '>', '<' || SPLIT_PART(s, '/', n) || '>', SPLIT_PART(s, '', n) #
            '<' || SPLIT_INDEX(s, '/', n) || '>' # CASE WHEN n >= 0 THEN '<' || STRING_SPLIT(s, '/')[n + 1] || '>' END
            '<' || LEFT(s, n) || '|' || RIGHT(s, n) || '|' || REVERSE(s) || '>', LPAD(s, n::INT + 3, u), RPAD(s, 2 * n::INT, u) #
            STARTS_WITH(s, u), ENDS_WITH(s, u), CONTAINS(s, u), STRPOS(s, u), INSTR(s, ''), SUBSTR(s, 2, 3) #
            '<' || CONCAT_WS('--', s, u, NULL, s) || '>', CONCAT_WS(u, s, 'x'), IFNULL(u, s), IF(n > 0, s, u), IF(n > 0, NULL, n) #
            REGEXP_MATCHES(s, 'a.?/'), REGEXP_MATCHES(s, u), REGEXP_MATCHES(s, 'b|É', 'i'), REGEXP_FULL_MATCH(s, '[^/]*/.') #
            '<' || REGEXP_EXTRACT(s, '/([^/]*)/', 1) || '>' # IF(REGEXP_MATCHES(s, '/.*/'), '<' || REGEXP_EXTRACT(s, '/([^/]*)/', 1) || '>', NULL)
            REGEXP_REPLACE(s, '(.)/(a)?', '[\\2\\\\$1\\1]'), REGEXP_REPLACE(s, '', '-') # REGEXP_REPLACE(s, '(.)/(a)?', '[\\2\\\\$1\\1]', 'g'), REGEXP_REPLACE(s, '', '-', 'g')
            REGEXP_REPLACE(s, 'A', u, 'i'), REGEXP_REPLACE(s, u, '\\0\\0', 'g') #
            TRY_CAST(u AS BIGINT), TRY_CAST(n * 50 AS TINYINT), TRY_CAST(u AS DECIMAL(2,1)), TRY_CAST('x' AS DOUBLE), TRY_CAST(NULL AS INT) #
            STRFTIME(t, '%Y-%m-%d %H:%M:%S.%f %g %y %b %B %a %A %j %I%p %G %V %u %w %-d %-m %-H %c %x %T %z %%') #
            EPOCH_MS(DATE_TRUNC('millisecond', t)), EPOCH_US(t), EPOCH_NS(t), EPOCH(t), DAY(t), DATE_PART('month', t), EPOCH_US(TO_TIMESTAMP(n * 1.25)) #
            EPOCH_US(time_bucket(INTERVAL '7' MINUTE, t)), EPOCH_US(time_bucket(INTERVAL '14' DAY, t)), EPOCH_US(time_bucket(INTERVAL '5' MONTH, t)) #
            EPOCH_US(time_bucket(INTERVAL '1' HOUR, t, INTERVAL '30' MINUTE)), EPOCH_US(time_bucket(INTERVAL '5' DAY, t, TIMESTAMP '2020-02-03 04:05:06')) #
            EPOCH_US(time_bucket(INTERVAL '1' YEAR, t, INTERVAL '3' MONTH)), EPOCH_US(time_bucket(INTERVAL '3' MONTH, t, TIMESTAMP '2020-02-01 00:00:00')) #
            DATE_DIFF('hour', t, TIMESTAMP '2010-06-09 12:30:00'), DATE_DIFF('days', t, DATE '2010-06-09'), DATEDIFF('quarter', DATE '2010-06-09', t) #
            DATE_DIFF('week', t, DATE '2010-06-09'), LOG2(POW(2, n)), ISNAN(n) #
            """)
    void agreesWithDuckDb(String list, String inDuckDb) throws SQLException {
        assertThat(new Projection(SCHEMA, ZoneOffset.UTC, list).run(LINES))
                .isEqualTo(DUCKDB.run("SELECT " + Objects.requireNonNullElse(inDuckDb, list) + " FROM t"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "yyyy-MM-dd",
                "HH:mm",
                "yy M d D Q H h a m s S",
                "EEE EEEE MMM MMMM DDD hh 'o''clock' é''",
                "uuuu'T'ss.SSSSSS X XX XXX x Z"
            })
    void dateFormatAgreesWithJavaTime(String pattern) {
        List<String> lines = Stream.concat(
                        LINES.stream(),
                        IntStream.range(0, 12)
                                .mapToObj(i ->
                                        Instant.parse("2024-10-26T23:50:00Z").plusSeconds(i * 900L) + ",,,"))
                .toList();
        for (ZoneId zone : List.of(ZoneId.of("Europe/London"), ZoneId.of("America/St_Johns"))) {
            DateTimeFormatter format =
                    DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(zone);
            assertThat(new Projection(SCHEMA, zone, "DATE_FORMAT(t, '" + pattern.replace("'", "''") + "')").run(lines))
                    .isEqualTo(lines.stream()
                            .map(line -> format.format(Instant.parse(line.substring(0, line.indexOf(',')))))
                            .toList());
        }
    }

    /** The search for a pattern's plain text must skip no match. */
    @Test
    void randomPatternsMatchWhatTheJdkMatches() {
        List<String> pieces = List.of(
                "a",
                "a",
                "b",
                "b",
                "/",
                "é",
                "\\.",
                ".",
                "[ab]",
                "[^]a]",
                "[(|]",
                "(",
                "(?:",
                "(?i)",
                "(?<=a)",
                ")",
                ")",
                "|",
                "^",
                "$",
                "*",
                "?",
                "+",
                "{2}",
                "{0,1}",
                "\\w",
                "\\b",
                "\\x61",
                "\\1",
                "\\Qa|\\E",
                "]");
        Random random = new Random(9);
        Utf8Text text = new Utf8Text(64);
        Utf8Text pattern = new Utf8Text(64);
        Regex regex = new Regex(text, 0);
        for (int i = 0; i < 20_000; i++) {
            String written = random.ints(1 + random.nextInt(7), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            Pattern expected;
            try {
                expected = Pattern.compile(written);
            } catch (PatternSyntaxException e) {
                continue;
            }
            for (int j = 0; j < 5; j++) {
                String letters = random.ints(random.nextInt(16), 0, j == 0 ? 8 : 7)
                        .mapToObj(k -> "aabb/.Aé".substring(k, k + 1))
                        .collect(Collectors.joining());
                text.clear().appendAscii(letters);
                regex.use(pattern.clear().appendAscii(written)).start();
                Matcher matcher = expected.matcher(letters);
                while (matcher.find()) {
                    assertThat(regex.find(false) ? text.charactersBefore(regex.matchStart()) : -1)
                            .as("%s in %s", written, letters)
                            .isEqualTo(matcher.start());
                }
                assertThat(regex.find(false)).as("%s in %s", written, letters).isFalse();
            }
        }
    }

    @Test
    void tryCastDoesNotHideAnErrorInItsOperand() {
        assertThat(new Projection(SCHEMA, ZoneOffset.UTC, "TRY_CAST(CAST(s AS BIGINT) AS TINYINT)")
                        .run(List.of("1,7,,", "1,700,,", "1,x,,")))
                .satisfiesExactly(
                        fits -> assertThat(fits).isEqualTo("7"),
                        tooLarge -> assertThat(tooLarge).isEmpty(),
                        word -> assertThat(word).contains("'x' is not a number"));
    }

    @Test
    void aPatternThatWouldRunForAgesIsGivenUp() {
        assertThat(Queries.over("t", SCHEMA)
                        .refusal("SELECT REGEXP_LIKE('" + "a".repeat(60) + "', '(.*a){20}[bc]') FROM t"))
                .hasMessageContaining("was given up after");
    }

    @Test
    void aPatternThatOverflowsTheStackSaysSo() {
        Schema wide = Schema.builder().timestamp("t").text("s", 4096).build();
        String nested = "(".repeat(60) + "a|b" + ")".repeat(60) + "*[cd]";
        assertThatThrownBy(() -> Queries.over("t", wide, "1," + "ab".repeat(2048))
                        .run("SELECT REGEXP_LIKE(s, '" + nested + "') FROM t"))
                .hasStackTraceContaining("repeats a group too often");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            REGEXP_LIKE(s, '(a')                # is no regular expression: Unclosed group
            REGEXP_LIKE(s, '[[:digit:]]')       # Java's syntax
            REGEXP_LIKE(s, 'a', 'g')            # Use letters from
            REGEXP_EXTRACT(s, '(a)', 2)         # has no group 2
            REGEXP_REPLACE(s, 'a', '\\1')       # has no group 1
            DATE_FORMAT(t, 'YYYY')              # cannot write YYYY
            DATE_FORMAT(t, '%Y')                # use STRFTIME
            DATE_FORMAT(t, s)                   # must be constant text
            STRFTIME(t, '%Q')                   # cannot write %Q
            SPLIT_PART(s, '/')                  # Write SPLIT_PART(text, separator, number)
            SPLIT_PART(n, '/', 1)               # needs text
            IF(n > 0, 1)                        # Write IF(condition, value, otherwise)
            time_bucket(n, t)                   # needs a constant width
            TRY_CAST(t AS BIGINT)               # A time is no number
            """)
    void aWrongCallIsRefusedBeforeAnyRow(String call, String advice) {
        assertThat(Queries.over("t", SCHEMA).refusal("SELECT " + call + " FROM t"))
                .hasMessageContaining(advice);
    }
}
