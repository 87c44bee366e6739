package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test meets a message about a query or its columns, does what that says, and succeeds. */
class SqlAdviceTest {
    private static final String TRADES = "time,symbol,price,size\n2024-03-04T10:00:01Z,XX,10,4\n";
    private static final Pattern TYPE = Pattern.compile("--type '([^']+)'");

    @TempDir
    Path dir;

    private static Word advisedType(Outcome outcome) {
        Matcher advice = TYPE.matcher(outcome.err());
        assertThat(advice.find()).as(outcome.err()).isTrue();
        return new Word("--type=" + advice.group(1));
    }

    private Outcome run(String source, String query) throws IOException {
        return Outcome.of(
                "run",
                Files.writeString(
                        dir.resolve("job.yaml"),
                        "sources: {t: {from: t.csv, " + source + "}}\nqueries: {q: {" + query + "}}\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.00000000000000000001", "5000000000000000000000000", "halted"})
    void theTypeThatARejectedValueAsksForTakesIt(String value) throws IOException {
        Word query = new Word("SELECT x FROM t");
        Outcome rejected =
                SlowPipe.feed(dir.resolve("first"), "symbol,x\nA,1\n", "A," + value + "\n", "sql", query, "t=-");

        assertThat(rejected.exit()).isEqualTo(3);
        assertThat(Outcome.fed("symbol,x\nA,1\nA," + value + "\n", "sql", query, "t=-", advisedType(rejected))
                        .results())
                .isEqualTo("x\n1\n" + value + "\n");
    }

    @Test
    void aPriceTakesTheTypeThatItsRefusalGivesAsAnExample() {
        Outcome refused = Outcome.fed(TRADES, "bars - --every 1m --type price=double");

        assertThat(Outcome.fed(TRADES, "bars - --every 1m", advisedType(refused))
                        .results())
                .hasLineCount(2);
    }

    @Test
    void anInputOfNoBytesGivesNoResultsOnceItsColumnsAreNamed() throws IOException {
        Word query = new Word("SELECT price * size AS x FROM t");
        Word table = new Word("t=" + Files.writeString(dir.resolve("t.csv"), ""));

        Outcome.of("sql", query, table).assertRefused(2, "--columns");
        assertThat(Outcome.of("sql", query, table, "--columns time,price,size").results())
                .isEqualTo("x\n");
    }

    @Test
    void aDeclaredSymbolThatTheInputLacksComesFromItsName() throws IOException {
        Files.writeString(dir.resolve("t.csv"), "price,size\n10,4\n");
        String columns = "columns: {symbol: VARCHAR, size: BIGINT}";

        run(columns, "sql: SELECT * FROM t").assertRefused(2, "one instrument with name");
        assertThat(run(columns + ", name: XX", "sql: SELECT * FROM t").results())
                .isEqualTo("symbol,size\nXX,4\n");
    }

    @Test
    void oneOfTwoDeclaredTimestampsIsChosenByTime() throws IOException {
        Files.writeString(dir.resolve("t.csv"), "sent,seen\n2024-03-04T10:00:01Z,2024-03-04T10:00:02Z\n");
        String columns = "columns: {sent: TIMESTAMP, seen: TIMESTAMP}";
        String query = "sql: SELECT COUNT(*) OVER (ORDER BY seen) AS n FROM t";

        run(columns, query).assertRefused(2, "'time' must name");
        assertThat(run(columns + ", time: seen", query).results()).isEqualTo("n\n1\n");
    }

    @Test
    void groupsOfEveryTimeOfAFeedAreKeptWithATimeToLive() {
        Word query = new Word("SELECT DISTINCT time + INTERVAL '1' HOUR AS later FROM t");

        Outcome.fed(TRADES, "sql", query, "t=-").assertRefused(2, "state_ttl");
        assertThat(Outcome.fed(TRADES, "sql", query, "t=- --state-ttl 1m").results())
                .contains("2024-03-04T11:00:01Z,result");
    }

    @Test
    void aQuotientCountsUnitsOfTimeOnceItIsCut() {
        String sql = "SELECT TIMESTAMPADD(SECOND, size / 3, time) AS later FROM t";

        Outcome.fed(TRADES, "sql", new Word(sql), "t=-").assertRefused(2, "DIV");
        assertThat(Outcome.fed(TRADES, "sql", new Word(sql.replace("/", "DIV")), "t=-")
                        .results())
                .isEqualTo("later\n2024-03-04T10:00:02Z\n");
    }
}
