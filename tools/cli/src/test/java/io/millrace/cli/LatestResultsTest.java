package io.millrace.cli;

import static io.millrace.cli.HttpTest.HEADER;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The results that {@code /status.json} gives the page, against those that the command writes. */
class LatestResultsTest {
    private static String trade(int second, String symbol, int size) {
        return Instant.ofEpochSecond(1_736_154_000L + second) + "," + symbol + ",1.25," + size + "\n";
    }

    private static String trades(int fromSecond, int toSecond, String prefix, int symbols) {
        return IntStream.range(fromSecond * symbols, toSecond * symbols)
                .mapToObj(i -> trade(i / symbols, prefix + (10 + i % symbols), i + 1))
                .collect(Collectors.joining());
    }

    @Test
    void candlesAreTheLastSixtyBarsOfAnySymbol() throws IOException {
        try (Served job = new Served("bars - --every 1s --out-of-order 0s")) {
            job.send(HEADER + trades(0, 70, "S", 25) + trade(70, "END", 1));
            List<String> first = job.rowsAfter(70 * 25);
            List<String> last = job.rows("?symbol=S34");

            assertThat(job.rows("?symbol=S99")).isEmpty();
            assertThat(job.get("/symbols.json?search=s3").json().get("symbols").toString())
                    .isEqualTo("[\"S30\",\"S31\",\"S32\",\"S33\",\"S34\"]");
            List<String> written = job.end().results().lines().skip(1 + 10 * 25).toList();
            assertThat(first)
                    .hasSize(60)
                    .isEqualTo(written.stream()
                            .filter(line -> line.contains(",S10,"))
                            .toList());
            assertThat(last)
                    .hasSize(60)
                    .isEqualTo(written.stream()
                            .filter(line -> line.contains(",S34,"))
                            .toList());
        }
    }

    @Test
    void amongVeryManyBarsOnlyThoseOfASymbolThatWasAskedForLast() throws IOException {
        try (Served job = new Served("bars - --every 1s --out-of-order 0s")) {
            job.send(HEADER + trade(0, "ASKED", 1) + trade(0, "GONE", 1) + trade(1, "S10", 1));
            assertThat(job.rowsAfter(2)).singleElement().asString().contains("ASKED");
            job.send(trades(1, 401, "S", 90) + trade(401, "END", 1));
            job.rowsAfter(2 + 400 * 90);

            assertThat(job.rows("?symbol=ASKED")).hasSize(1);
            assertThat(job.rows("?symbol=GONE")).isEmpty();
            assertThat(job.rows("?symbol=S99")).hasSize(60);
        }
    }

    @Test
    void aCandleIsReplacedByItsUpdateAndRemovedByItsRetraction() throws IOException {
        try (Served job = new Served("bars - --gap 10s --out-of-order 0s --allowed-lateness 1h")) {
            job.send(HEADER
                    + trade(0, "A", 1)
                    + trade(15, "A", 2)
                    + trade(60, "B", 1).repeat(3));
            assertThat(job.rowsAfter(2)).hasSize(2);

            job.send(trade(8, "A", 4));
            assertThat(job.rowsAfter(5)).singleElement().asString().endsWith(",A,1.25,1.25,1.25,1.25,7,1.25,3");
            job.send(trade(8, "A", 8));
            assertThat(job.rowsAfter(6)).singleElement().asString().endsWith(",A,1.25,1.25,1.25,1.25,15,1.25,4");
        }
    }

    @Test
    void manyUpdatesOfOneBarPushNoOtherOffTheChart() throws IOException {
        try (Served job = new Served("bars - --every 1s --out-of-order 0s --allowed-lateness 1h")) {
            job.send(HEADER + trades(0, 4, "S", 1));
            assertThat(job.rowsAfter(3)).hasSize(3);

            job.send(trade(2, "S10", 1).repeat(300));
            assertThat(job.rowsAfter(303)).hasSize(3).last().asString().endsWith(",301");
        }
    }

    @Test
    void correctionsOfManyOldBarsPushNoNewOneOffTheChart() throws IOException {
        try (Served job = new Served("bars - --every 1s --out-of-order 0s --id time --correct-within 1h")) {
            job.send(HEADER + trades(0, 601, "S", 1));
            List<String> shown = job.rowsAfter(600);
            job.send(trades(0, 300, "S", 1).replace("1.25", "2"));
            assertThat(job.rowsAfter(900)).hasSize(60).isEqualTo(shown);
        }
    }

    @Test
    void aRankingIsThatOfTheNewestWindowWithItsUpdates() throws IOException {
        String window = "2025-01-06T09:00:01Z,2025-01-06T09:00:02Z,";
        try (Served job = new Served("top - --every 1s -n 2 --out-of-order 0s --allowed-lateness 1h")) {
            job.send(HEADER + trades(0, 2, "S", 3) + trade(2, "END", 1));
            assertThat(job.rowsAfter(4)).containsExactly(window + "1,S12,6", window + "2,S11,5");

            job.send(trade(0, "OLD", 1000) + trade(1, "S10", 100));
            job.awaitStatus(status -> status.at("/results/0/rows/1/3").asText().equals("S12"));
            assertThat(job.get("/status.json").json().at("/results/0/rows/0").toString())
                    .endsWith("\"1\",\"S10\",\"104\"]");
        }
    }

    @Test
    void aTableIsTheLastTwoHundredRowsOfAnyTypes() throws IOException {
        Word query = new Word("SELECT \"time\", symbol, -price * size AS turnover, size > 70 AS big,"
                + " CAST(size AS DOUBLE) / 8 + 0.0625e0 AS eighths, NULLIF(size, 75) AS lots FROM trades");
        try (Served job = new Served("sql", query, "trades=-")) {
            job.send(HEADER + trades(0, 115, "S", 2));

            List<String> shown = job.rowsAfter(230);
            assertThat(job.get("/state").body()).contains("keeps no state by key");
            assertThat(shown)
                    .isEqualTo(job.end()
                            .results()
                            .lines()
                            .skip(1 + 30)
                            .map(line -> line.replaceFirst(",$", ",null"))
                            .toList());
        }
    }
}
