package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The same seeded rows, as a file, a pipe, a Kafka topic and the journal of a feed, give the same bytes through varied queries. The first
 * rows are plain whole numbers, so a feed's types are settled before it meets fractions, huge sizes and missing values.
 */
class SameAnswersTest {
    private static final int PLAIN_ROWS = 20;
    private static final int ROWS = 300;
    private static final int RANDOM_QUERIES = 6;
    private static final String HEADER = "time,symbol,price,size,fee,trade_id\n";
    private static final String MINUTES =
            " FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(time), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, symbol";

    private static final List<String> QUERIES = List.of(
            "SELECT * FROM t",
            "SELECT trade_id / 2, trade_id DIV 7, MOD(size, 7), price * size, price * price * size, size / price, ROUND(price / 8, 3), CAST(fee AS VARCHAR) FROM t WHERE size / 3 > 1",
            "SELECT window_start, symbol, SUM(price * size) / SUM(size), VWAP(price, size), AVG(price * price) - AVG(price) * AVG(price), STDDEV(price * size), MEDIAN(price * size), SUM(price / fee) FILTER (WHERE fee <> 0)"
                    + MINUTES,
            "SELECT window_start, symbol, SUM(price * size) AS size" + MINUTES
                    + " QUALIFY ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY SUM(price * size) DESC) <= 2",
            "SELECT window_end, symbol, AVG(size), MAX(price * fee), SUM(price / size) FROM TABLE(HOP(TABLE t, DESCRIPTOR(time), INTERVAL '20' SECOND, INTERVAL '1' MINUTE)) GROUP BY window_end, symbol",
            "SELECT window_end, COUNT(fee), SUM(size * size) FROM TABLE(SESSION(TABLE t PARTITION BY symbol, DESCRIPTOR(time), INTERVAL '4' SECOND)) GROUP BY window_end, symbol",
            "SELECT time, AVG(price) OVER (w ROWS 4 PRECEDING), SUM(price * size) OVER (w RANGE INTERVAL '10' SECOND PRECEDING), price / LAG(price) OVER w - 1 FROM t WINDOW w AS (PARTITION BY symbol ORDER BY time)",
            "SELECT a.trade_id, b.trade_id, a.price * b.size FROM t a JOIN t b ON a.fee = b.fee AND b.time BETWEEN a.time - INTERVAL '5' SECOND AND a.time",
            "SELECT fee AS x FROM t WHERE symbol = 'A' UNION ALL SELECT price * size FROM t WHERE symbol = 'B'");

    @TempDir
    Path dir;

    private Random random;

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void aFileAPipeATopicAndAJournalGiveTheSameAnswers(long seed) throws Exception {
        random = new Random(seed);
        List<String> rows = IntStream.range(0, ROWS).mapToObj(this::row).toList();
        List<String> queries = new ArrayList<>(QUERIES);
        for (int i = 0; i < RANDOM_QUERIES; i++) {
            queries.add(
                    i % 2 == 0
                            ? "SELECT " + term(2) + ", " + term(2) + " FROM t WHERE " + term(1) + " > " + term(0)
                                    + " OR symbol = 'A'"
                            : "SELECT symbol, SUM(" + term(1) + ") / MAX(" + term(1) + "), AVG(" + term(1) + ")"
                                    + MINUTES);
        }
        String first = HEADER + String.join("", rows.subList(0, PLAIN_ROWS));
        String later = String.join("", rows.subList(PLAIN_ROWS, ROWS));
        Broker broker = Broker.shared();
        String name = "same-answers-" + seed;
        String topic = broker.create(name, 1);
        broker.send(name, 0, rows.stream().map(String::strip).toArray(String[]::new));

        Outcome.of(
                        "run",
                        job(
                                "file",
                                Files.writeString(dir.resolve("trades.csv"), first + later)
                                        .toString(),
                                "",
                                queries))
                .results();
        SlowPipe.feed(dir.resolve("run"), first, later, "run", job("pipe", "-", "", queries))
                .results();
        Outcome.of("run", job("topic", topic + "?until=end", ", columns: [" + HEADER.strip() + "]", queries))
                .results();
        Outcome.of("run", job("journal", dir.resolve("run").toString(), "", queries))
                .results();

        for (int i = 0; i < queries.size(); i++) {
            List<String> expected = results("file", i);
            assertThat(expected).as(queries.get(i)).hasSizeGreaterThan(5);
            for (String input : List.of("pipe", "topic", "journal")) {
                assertThat(results(input, i))
                        .as("%s from a %s", queries.get(i), input)
                        .isEqualTo(expected);
            }
        }
    }

    /** In sorted order, since results that a file gives together a feed may give in turn. */
    private List<String> results(String input, int query) throws IOException {
        return Files.readAllLines(dir.resolve(input + query + ".csv")).stream()
                .sorted()
                .toList();
    }

    /** One job with all the queries. */
    private Path job(String input, String from, String keys, List<String> queries) throws IOException {
        StringBuilder job = new StringBuilder("sources: {t: {from: '" + from + "'" + keys + "}}\nqueries:\n");
        for (int i = 0; i < queries.size(); i++) {
            job.append("  q%d: {to: %s%d.csv, sql: \"%s\"}\n".formatted(i, input, i, queries.get(i)));
        }
        return Files.writeString(dir.resolve(input + ".yaml"), job);
    }

    private String row(int index) {
        boolean plain = index < PLAIN_ROWS;
        String price = plain
                ? "" + (10 + random.nextInt(5))
                : pick(
                        "0.000001234567",
                        "60000.25",
                        "N/A",
                        "7",
                        "10." + random.nextInt(100),
                        "11." + random.nextInt(100));
        String size = plain
                ? "" + (1 + random.nextInt(200))
                : pick("50000000000", "0", "", "" + random.nextInt(500), "" + random.nextInt(500));
        String fee = plain ? "" : pick("0", "1", "2.5", "null", "-3");
        return String.join(
                        ",",
                        Instant.parse("2025-01-06T14:30:00Z").plusSeconds(index).toString(),
                        pick("A", "B", "NA"),
                        price,
                        size,
                        fee,
                        "" + (1_000 + index))
                + "\n";
    }

    /** An expression in which no more than two columns are multiplied, so that a file's types hold it. */
    private String term(int depth) {
        if (depth == 0) {
            return pick("price", "size", "fee", "trade_id", "price", "3", "0.25");
        }
        String left = term(depth - 1);
        String right = term(depth - 1);
        return pick(
                "(" + left + " + " + right + ")",
                "(" + left + " - " + right + ")",
                "(" + left + " / " + right + ")",
                "COALESCE(" + left + ", " + right + ")",
                "GREATEST(" + left + ", " + right + ")",
                "CASE WHEN " + left + " < " + right + " THEN " + left + " ELSE 1 END",
                "(" + term(0) + " * " + pick("price", "fee") + ")");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
