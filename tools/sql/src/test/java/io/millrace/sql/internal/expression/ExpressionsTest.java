package io.millrace.sql.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.row.Schema;
import io.millrace.sql.Queries;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionsTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .text("s", 16)
            .decimal("price", 18, 8)
            .decimal("big", 38, 0)
            .int64("n")
            .float64("x")
            .bool("unset")
            .build();

    private static final ZoneId ZONE = ZoneId.of("America/New_York");

    /** The row is from the Sunday on which New York's clocks went forward, at 09:30 there. */
    private static final String ROW = "2024-03-10T13:30:15.123456789Z,Añ€😀_z,1234.56785,1,7,2.5,";

    private static Queries row() {
        return Queries.over("t", SCHEMA, ROW).zone(ZONE);
    }

    /** The row's result, from batches that also have other rows, and nulls. */
    private static String amongOthers(String expressions) {
        List<String> lines = new ArrayList<>(List.of(
                ROW, "1999-12-31T23:59:59Z,x,-0.00000001,-99999999999999999999,-3,-0.0,true", "0,12,0,0,0,NaN,false"));
        lines.addAll(Projection.withNulls(lines));
        return new Projection(SCHEMA, ZONE, expressions).run(lines).get(0);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            n / 2, -n / 2, n / 2.0, 2 / 3.0, MOD(-n, 4), n % 4, x / 2 => 3,-3,3.5,0.6666666666666666,-3,3,1.25
            price * price * price, big + 0.5, big > 0.5, big = 1.4 => 1881676188.890215784536625,1.5,true,false
            big * 1e0, (big + 99999999999999999999999999999999999998) * 1.0 > big, CAST(COALESCE((big + 99999999999999999999999999999999999998) * 1.0, 0) AS VARCHAR) => 1.0,true,99999999999999999999999999999999999999
            big IN (0.6, 1.4), big BETWEEN 0.6 AND 0.9, n IN (1, 7.0), n NOT IN (1, NULL) => false,false,true,
            CASE WHEN n < 0 THEN big ELSE 0.25 END, COALESCE(NULLIF(big, 1), 0.75), GREATEST(big, 1.25), LEAST(n, x) => 0.25,0.75,1.25,2.5
            unset AND n > 9, unset OR n > 1, unset AND n > 1, NOT unset, unset IS NOT TRUE, unset IS DISTINCT FROM NULL => false,true,,,true,false
            price / (n - 7), MOD(n, n - 7), x / (n - 7), DIV(price, n - 7), n / 0, 1 / 0 => ,,,,,
            EXTRACT(EPOCH FROM INTERVAL n SECOND), EXTRACT(EPOCH FROM CAST(n AS INTERVAL MINUTE)) => 7,420
            n DIV 2, -n DIV 2, DIV(price, 100), 1 + n * 3 DIV 2 * 2, x DIV 2, 7.9 DIV 2 => 3,-3,12,21,1.0,3
            CASE WHEN n <> 7 THEN 1 / (n - 7) ELSE 0 END, price / NULLIF(n, 7), n BETWEEN SYMMETRIC 9 AND 1 => 0,,true
            ROUND(price, 4), TRUNCATE(price, 2), ROUND(price, -2), FLOOR(-price), CEIL(price), ROUND(x), SIGN(-price), ABS(-n) => 1234.5679,1234.56,1200,-1235,1235,3.0,-1,7
            POWER(n, 2), SQRT(n + 9), LN(n - 6), LOG10(n + 93), EXP(n - 7), SQRT(-x) => 49.0,4.0,0.0,2.0,1.0,NaN
            CAST(price AS DECIMAL(9,4)), CAST(price AS INT), CAST(x AS DECIMAL(3,0)), CAST(1.25 AS DECIMAL(3,1)), CAST(n AS DOUBLE) / 2 => 1234.5679,1234,3,1.3,3.5
            CAST(' 1.5e2 ' AS DECIMAL(9,1)), CAST('-0.1' AS DOUBLE), CAST('TRUE' AS BOOLEAN), CAST(n > 1 AS INT), CAST(NULL AS INT), price > '1234.5678' => 150,-0.1,true,1,,true
            CAST(price AS VARCHAR), CAST(x AS VARCHAR), CAST(s AS VARCHAR(4)), CAST('a' AS CHAR(3)) || '.', 'p' || price => 1234.56785,2.5,Añ€😀,a.,p1234.56785
            UPPER(s), LOWER(s), CHAR_LENGTH(s), SUBSTRING(s FROM 3 FOR 2), POSITION('_' IN s), CONCAT(s, '日本', '!') => AÑ€😀_Z,añ€😀_z,6,€😀,5,Añ€😀_z日本!
            CASE WHEN n = 7 THEN 'a' ELSE 'long' END || '.', s = 'Añ€😀_z', 'a' = 'a ', s IN ('x', 'Añ€😀_z'), LTRIM(' a ') || '.' => a.,true,false,true,a .
            s LIKE 'A___!_z' ESCAPE '!', s LIKE 'A!_%' ESCAPE '!', s NOT LIKE '%z', s ILIKE 'aÑ%', s LIKE s => true,false,false,true,true
            time = TIMESTAMP '2024-03-10 09:30:15.123456789', time > '2024-03-10 09:30:15.123456788', time < '2024-03-10 09:30:15.12345679' => true,true,true
            CAST(time AS TIME) >= TIME '09:30:00', CAST(time AS DATE) = DATE '2024-03-10', time > DATE '2024-03-10', CAST(time AS TIME) => true,true,true,09:30:15.123456789
            time - INTERVAL '0.000000789' SECOND, INTERVAL '300' SECOND + time, time + n * INTERVAL '0.5' SECOND => 1710077415.123456,1710077715.123456789,1710077418.623456789
            CAST(time - INTERVAL '1' DAY AS VARCHAR), CAST(TIMESTAMPADD(DAY, -1, time) AS VARCHAR), CAST(CAST(time AS DATE) + INTERVAL '1' DAY AS VARCHAR) => 2024-03-09 08:30:15.123456789,2024-03-09 09:30:15.123456789,2024-03-11
            CAST(n AS BOOLEAN), CAST(n - 7 AS BOOLEAN), time + INTERVAL -'1 00:00:00.0000001' DAY TO SECOND, time + INTERVAL '1' WEEK => true,false,1709991015.123456689,1710682215.123456789
            CAST(time + INTERVAL '1' QUARTER AS VARCHAR), CAST(time - INTERVAL '1-1' YEAR TO MONTH AS VARCHAR) => 2024-06-10 09:30:15.123456789,2023-02-10 09:30:15.123456789
            HOUR(time), MINUTE(time), SECOND(time), DAYOFWEEK(time), EXTRACT(EPOCH FROM time), EXTRACT(MILLISECOND FROM time), EXTRACT(NANOSECOND FROM time) => 9,30,15,1,1710077415,15123,15123456789
            FLOOR(time TO MINUTE), CEIL(time TO HOUR), DATE_TRUNC('day', time), DATE_TRUNC('second', t.time), CAST(time AS TIMESTAMP(3)) => 1710077400,1710079200,1710046800,1710077415,1710077415.123
            TIMESTAMPDIFF(NANOSECOND, FLOOR(time TO SECOND), time), TIMESTAMPDIFF(HOUR, FLOOR(time TO DAY), time), TIMESTAMPADD(MICROSECOND, n, time) => 123456789,8,1710077415.123463789
            (time - FLOOR(time TO MINUTE)) SECOND, CAST((time - FLOOR(time TO MINUTE)) SECOND AS DECIMAL(18,9)), (time - FLOOR(time TO MINUTE)) SECOND > INTERVAL '15' SECOND => 15123456789,15.123456789,true
            """)
    void expressionsGiveTheseValues(String expressions, String expected) {
        assertThat(row().run("SELECT " + expressions + " FROM t")).containsExactly(expected);
        assertThat(amongOthers(expressions)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            n * 9223372036854775807 => does not fit 64 bits
            big + 99999999999999999999999999999999999999 => 38 digits
            CAST(price AS DECIMAL(5,2)) => 1234.57 does not fit decimal(5,2)
            CAST(n * 100 AS TINYINT) => 700 does not fit TINYINT
            (big + 99999999999999999999999999999999999998) * 1.0 => does not fit decimal(38,1)
            CAST(s AS BIGINT) => is not a number
            TIMESTAMPADD(YEAR, 300, time) => 1678 to 2261
            """)
    void aValueThatCannotBeComputedNamesItsColumnAndRow(String expression, String problem) {
        assertThatThrownBy(() -> row().run("SELECT " + expression + " AS v FROM t"))
                .hasStackTraceContaining("column 'v' for the row at 2024-03-10T13:30:15.123456789Z")
                .hasStackTraceContaining(problem);
        assertThat(amongOthers(expression)).startsWith(Projection.FAILURE).contains(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            NOW() => reads the clock
            CURRENT_TIMESTAMP => reads the clock
            RAND() => MOD(id, 100)
            s SIMILAR TO 'a' => Use LIKE
            SIN(x) => docs/reference/sql-functions.md
            time > 'noon' => is not a timestamp
            s LIKE 'a!' ESCAPE '!' => ends in its escape character
            DATE_TRUNC('fortnight', time) => FORTNIGHT is no unit
            """)
    void whatCannotWorkIsRefusedBeforeAnyRow(String expression, String advice) {
        assertThat(row().refusal("SELECT " + expression + " FROM t").problem()).contains(advice);
    }

    @Test
    void aNulFromALiteralNeverReachesAColumn() {
        assertThat(amongOthers("s || '\0'")).contains("holds a NUL");
        assertThat(amongOthers("CHAR_LENGTH(s || '\0')")).isEqualTo("7");
    }

    @Test
    void timesOfDayAndDatesKeepTheirMeaningThroughASubquery() {
        assertThat(row().run("SELECT HOUR(clock), CAST(d AS VARCHAR) FROM (SELECT CAST(time AS TIME) AS clock,"
                        + " CAST(time AS DATE) AS d FROM t) WHERE clock BETWEEN TIME '09:30:00' AND TIME '16:00:00'"))
                .containsExactly("9,2024-03-10");
    }
}
