package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables such as one of sectors, beside trades. */
@Timeout(60)
class ReferenceTableTest {
    private static final String TRADES = """
        ts,symbol,size
        2025-01-06T09:30:00Z,AAA,1
        2025-01-06T09:30:01Z,BBB,2
        2025-01-06T09:30:02Z,CCC,3
        """;
    private static final String JOIN = "SELECT size, sector FROM t LEFT JOIN s ON t.symbol = s.symbol";
    private static final String JOINED = "size,sector\n1,Banks\n2,Energy\n3,Tech\n";

    @TempDir
    Path dir;

    private Word trades() throws IOException {
        return new Word("t=" + Files.writeString(dir.resolve("t.csv"), TRADES));
    }

    /** Its dates are in no order. One is after the trades, and one is missing. */
    private Word sectors(String dateColumn) throws IOException {
        String rows = "\nAAA,Banks,2031-03-01\nBBB,Energy,1999-01-01\nCCC,Tech,\n";
        return new Word("s=" + Files.writeString(dir.resolve("s.csv"), "symbol,sector," + dateColumn + rows));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                JOIN,
                "SELECT size, sector FROM s JOIN t USING (symbol)",
                "WITH known AS (SELECT * FROM s) SELECT size, sector FROM t, known k WHERE t.symbol = k.symbol",
                "SELECT size, (SELECT MAX(sector) FROM s WHERE s.symbol = t.symbol) AS sector FROM t"
            })
    void itsDatesCostNoRow(String sql) throws IOException {
        Word query = new Word(sql);
        assertThat(Outcome.of("sql", query, trades(), sectors("date"), "--out-of-order 0s --max-ahead 1h")
                        .results())
                .isEqualTo(JOINED);
        assertThat(Outcome.fed(TRADES, "sql", query, "t=-", sectors("date")).results())
                .isEqualTo(JOINED);
    }

    @ParameterizedTest
    @CsvSource({"timestamp, --strict", "date, --time ts", "date, --since 2025-01-06"})
    void norDoesATimeOrAnOptionThatIsMeantForTheTrades(String column, String option) throws IOException {
        assertThat(Outcome.of("sql", new Word(JOIN), trades(), sectors(column), option)
                        .results())
                .isEqualTo(JOINED);
    }

    @Test
    void itsDateIsStillAColumn() throws IOException {
        Word query = new Word(JOIN + " AND s.date <= t.ts");
        assertThat(Outcome.of("sql", query, trades(), sectors("date")).results())
                .isEqualTo("size,sector\n1,\n2,Energy\n3,\n");
    }

    @Test
    void aJoinToItsVersionsGoesByItsDatesUnlessItIsSaidToHaveNoTime() throws IOException {
        Word query = new Word("SELECT size, sector FROM t JOIN s FOR SYSTEM_TIME AS OF t.ts ON t.symbol = s.symbol");
        assertThat(Outcome.of("sql", query, trades(), sectors("date")).resultsLackingRows())
                .isEqualTo("size,sector\n2,Energy\n");
        assertThat(Outcome.of("sql", query, trades(), sectors("date"), "--time ts,s=none")
                        .results())
                .isEqualTo(JOINED);

        Path job = Files.writeString(dir.resolve("job.yaml"), """
            sources:
              t: {from: t.csv}
              s: {from: s.csv, time: none, columns: {symbol: TEXT, sector: TEXT, date: TIMESTAMP}}
            queries:
              q: {sql: "%s"}
            """.formatted(query));
        assertThat(Outcome.of("run", job).results()).isEqualTo(JOINED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"date", "remark"})
    void itIsNotFollowedWithTheTrades(String column) throws IOException {
        Outcome followed = Outcome.of(
                "sql", new Word(JOIN + " LIMIT 3"), trades(), sectors(column), "--follow --dir", dir.resolve("run"));
        assertThat(followed.results()).isEqualTo(JOINED);
        assertThat(followed.err()).containsOnlyOnce("'s' is a reference table");
        assertThat(Outcome.of("replay", dir.resolve("run")).results()).isEqualTo(JOINED);
    }

    @Test
    void aFollowedTableWithTimesOfDayIsAFeed() throws IOException {
        assertThat(Outcome.of("sql", new Word(JOIN), trades(), sectors("timestamp"), "--follow")
                        .err())
                .contains("would keep every row");
    }

    @Test
    void aResumedJobReadsItAsBefore() throws IOException {
        Object[] command = {"sql", new Word(JOIN), "t=-", sectors("date"), "--dir", dir.resolve("run")};
        Outcome.fed(TRADES, command).results();
        assertThat(Outcome.fed("ts,symbol,size\n2025-01-06T09:31:00Z,CCC,4\n", command)
                        .results())
                .endsWith("4,Tech\n");
    }
}
